#include "imaging/finish.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/cast.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish/alignment.h"
#include "imaging/finish/blur.h"
#include "imaging/finish/colour.h"
#include "imaging/finish/detail.h"
#include "imaging/finish/growth.h"
#include "imaging/srgb.h"
#include "scene/stroke.h"

namespace restage {
namespace {

/// The most pixels along a side of the part of the draft whose grain is measured.
constexpr int grainSide = 384;

cv::Mat3f coloursOf(const LinearImage& image) {
  cv::Mat3f colours;
  cv::cvtColor(toPerceptual(image), colours, cv::COLOR_RGBA2RGB);
  return colours;
}

cv::Mat3f fractionsOf(const cv::Mat3b& picture) {
  cv::Mat3f fractions;
  picture.convertTo(fractions, CV_32F, 1.0 / 255);
  return fractions;
}

cv::Mat1f softSharesOf(const cv::Mat1b& mask) {
  cv::Mat1f shares;
  mask.convertTo(shares, CV_32F, 1.0 / 255);
  return softened(shares, 0.7);
}

cv::Mat mixed(const cv::Mat& from, const cv::Mat& to, const cv::Mat1f& share) {
  return from + weighted(to - from, share);
}

/// The whole pixels within `margin` of what `seen` shows, at the same scale.
View widened(const View& seen, int margin, const cv::Rect& frame) {
  const cv::Rect area = grown(enclosing(seen.area), margin) & frame;
  return {area, {cvCeil(area.width * seen.scaleX() - 0.01), cvCeil(area.height * seen.scaleY() - 0.01)}};
}

/// What `edit` shows as `seen`, less `coarse`, which shows `view`.
cv::Mat3f detailOf(const Stage& stage, const Edit& edit, const View& seen, const cv::Mat3f& coarse,
                   const View& view) {
  return coloursOf(stage.draw(edit, seen.area, seen.size).image) -
         resample(coarse, view, seen, cv::BORDER_REPLICATE, cv::INTER_CUBIC);
}

cv::Mat3f detailFor(const Finish& finish, const Stage& stage, const Edit& edit, const View& seen,
                    const cv::Rect& part) {
  const View here = seen.part(part);
  const cv::Mat1f object = resample(finish.object, finish.view, here);
  cv::Mat3f detail = edit.camera.still()
                         ? detailOf(stage, emptied(edit), seen, finish.coarseGround, finish.view)(part)
                         : cv::Mat3f::zeros(part.size());
  const cv::Rect covered = cv::boundingRect(object > 0);
  if (covered.empty()) return detail;
  const cv::Mat2f flow = resample(finish.flow, finish.view, here);
  const View wide =
      widened(here.part(covered), cvCeil(cv::norm(flow(covered), cv::NORM_INF) + 3 / seen.scale()),
              stage.parts().photo.frame());
  cv::Mat2f places(covered.size());
  forEachSample(covered.size(), [&](int y, int x) {
    const cv::Point sample = covered.tl() + cv::Point(x, y);
    places(y, x) =
        cv::Point2f(wide.fromPhoto(here.toPhoto(sample) + cv::Point2d(flow(sample)[0], flow(sample)[1])));
  });
  cv::Mat3f bent;
  cv::remap(detailOf(stage, edit, wide, finish.coarseDraft, finish.view), bent, places, cv::noArray(),
            cv::INTER_CUBIC, cv::BORDER_REPLICATE);
  mixed(detail(covered), bent, object(covered)).copyTo(detail(covered));
  return detail;
}

void relight(const Finish& finish, const View& here, const cv::Rect& part, Frame& frame) {
  const cv::Mat3f ground = resample(finish.groundLight, finish.view, here),
                  objects = resample(finish.objectLight, finish.view, here);
  forEachSample(part.size(), [&](int y, int x) {
    const cv::Point sample = part.tl() + cv::Point(x, y);
    const cv::Vec3f light = ground(y, x) + (objects(y, x) - ground(y, x)) * (frame.cover(sample) / 255.0);
    if (light == cv::Vec3f()) return;
    for (int c = 0; c < 3; ++c) frame.image(sample)[c] *= std::exp(light[c]);
    frame.region(sample) = 255;
  });
}

}  // namespace

void Finish::apply(const Stage& stage, const Edit& edit, const View& seen, Frame& frame) const {
  const cv::Rect part = seen.touching(view.area);
  if (part.empty()) return;
  const View here = seen.part(part);
  if (!groundLight.empty()) return relight(*this, here, part, frame);
  const cv::Mat1f share = resample(weight, view, here);
  const cv::Mat1b changed = share > 0;
  if (!cv::hasNonZero(changed)) return;
  cv::Mat3f drawn = resample(picture, view, here, cv::BORDER_REPLICATE, cv::INTER_CUBIC);
  if (!gain.empty()) {
    const cv::Mat3f detail = detailFor(*this, stage, edit, seen, part);
    drawn += detail.mul(resample(gain, view, here)) +
             weighted(cv::max(cv::min(detail, grain), -grain), resample(grainy, view, here));
  }
  cv::Mat4f colours = toPerceptual(frame.image(part));
  forEachSample(part.size(), [&](int y, int x) {
    cv::Vec4f& colour = colours(y, x);
    for (int c = 0; c < 3; ++c) colour[c] += (drawn(y, x)[c] - colour[c]) * share(y, x) * colour[3];
  });
  fromPerceptual(colours).copyTo(frame.image(part), changed);
  frame.region(part).setTo(255, changed);
}

Finisher::Finisher(const Stage& stage, const Edit& edit, const View& view)
    : blank_{view, stage.itemsIn(edit, view.area), edit.camera}, frame_(stage.parts().photo.size()) {
  const cv::Rect area = view.area;
  const Frame draft = stage.drawEvenly(edit, area, view.size);
  const LinearImage ground =
      edit.camera.still() ? stage.drawEvenly(emptied(edit), area, view.size).image : draft.image;
  blank_.coarseDraft = coloursOf(draft.image);
  blank_.coarseGround = coloursOf(ground);
  draft_ = fractionsOf(overGrey(draft.image));
  ground_ = fractionsOf(overGrey(ground));
  region_ = draft.region > 0;
  for (const Stroke& stroke : edit.regionStrokes) {
    if (!stroke.erases) paint(region_, area, stroke);
  }
  cv::Mat1b holes = cv::Mat1b::zeros(view.size);
  invented_ = softSharesOf(draft.invented.empty() ? holes : draft.invented);
  const cv::Mat1f glass = coverOfChosen(stage.parts(), edit, stage.viewFromPhoto(edit.camera), view,
                                        [](const Item& item, const Subject& subject) {
                                          return item.treatment.seeThrough ? subject.figure.get() : nullptr;
                                        });
  glass_ = softSharesOf(glass.empty() ? holes : spread(glass > 0.1, 1));
  if (edit.camera.still()) {
    const Cast cast(stage.parts(), edit);
    for (const Subject* subject : cast.departed)
      holes |= spread(coverageIn(*subject->figure->matte(), view) > 0, 3);
    for (const Mover& mover : cast.movers) {
      cv::Mat1f cover;
      cv::extractChannel(mover.figure().draw(mover.placement, view).image, cover, 3);
      objects_.push_back(spread(cover > 0.1, 1));
    }
  } else {
    objects_.emplace_back(view.size, 255);
  }
  holes_ = softSharesOf(holes);
  const cv::Rect middle = grown({(area.tl() + area.br()) / 2, cv::Size()}, grainSide / 2) & area;
  blank_.grain = grainOf(coloursOf(stage.parts().photo.linear(middle)), view.scale());
}

Finish Finisher::finish(const cv::Mat3b& drawn, const Job& job) const {
  job.report("Finishing");
  // After an orbit nothing has stayed in place, so the engine's picture stays as it is, and the draft comes
  // to it.
  const bool framed = cv::countNonZero(region_) < 0.95 * static_cast<double>(region_.total());
  const cv::Mat1b steady = ~spread(framed ? region_ : cv::Mat1b(holes_ + invented_ > 0.5), 2);
  const cv::Mat2f drift =
      framed ? driftOf(fractionsOf(drawn), draft_, steady) : cv::Mat2f::zeros(drawn.size());
  cv::Mat3f picture = shifted(fractionsOf(drawn), drift, cv::INTER_LANCZOS4);
  const cv::Mat3f matching =
      framed ? draft_ : cv::Mat3f(shifted(draft_, flowOf(picture, draft_, objects_), cv::INTER_CUBIC));
  job.check();
  // From here on, all is compared at the engine's own sharpness.
  const double softness = softnessOf(picture, matching, steady);
  const cv::Mat3f draft = softened(draft_, softness), ground = softened(ground_, softness);
  picture = withoutCast(picture, softened(matching, softness), steady);
  // What came from beyond its edge, the engine never drew.
  draft.copyTo(picture,
               shifted(cv::Mat1b(drift.size(), 255), drift, cv::INTER_NEAREST, cv::BORDER_CONSTANT) == 0);
  const cv::Mat1b region = grownRegion(picture, draft, region_);
  if (framed) picture = levelled(picture, draft, ~spread(region, 2));
  job.check();

  Finish result = blank_;
  result.weight = featherOf(region, blank_.view, frame_);
  const cv::Mat2f flow = flowOf(picture, draft, objects_);
  job.check();
  cv::multiply(flow, cv::Scalar(1 / blank_.view.scaleX(), 1 / blank_.view.scaleY()), result.flow);
  cv::Mat1b objects = cv::Mat1b::zeros(flow.size());
  for (const cv::Mat1b& object : objects_) objects |= object;
  result.object = shifted(softSharesOf(objects), flow, cv::INTER_LINEAR);
  const auto guideOf = [&](const cv::Mat& ofGround, const cv::Mat& ofDraft) {
    return mixed(ofGround, shifted(ofDraft, flow, cv::INTER_CUBIC), result.object);
  };
  const cv::Mat3f guide = guideOf(ground, draft);
  const Likeness likeness = likenessOf(picture, guide, guideOf(holes_, invented_), result.object);
  result.coarseGround = softened(blank_.coarseGround, softness);
  result.coarseDraft = softened(blank_.coarseDraft, softness);
  // Colours beyond sRGB, which the engine could not see, come back too.
  result.picture = mixed(guide.mul(likeness.gain), picture, cv::max(likeness.novelty, glass_)) +
                   guideOf(result.coarseGround - ground, result.coarseDraft - draft);
  result.gain = weighted(likeness.gain, likeness.trust.mul(1 - glass_));
  result.grainy = roughnessOf(picture, guide).mul(1 - likeness.trust).mul(1 - glass_);
  return result;
}

Finish Finisher::glimpse(const cv::Mat3b& drawn) const {
  Finish result = blank_;
  result.weight = featherOf(region_, blank_.view, frame_);
  result.picture = fractionsOf(resized(drawn, draft_.size()));
  return result;
}

}  // namespace restage
