#include "imaging/finish.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/cast.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish/alignment.h"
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

}  // namespace

void Finish::apply(const View& seen, Frame& frame) const {
  const cv::Rect part = seen.touching(view.area);
  if (part.empty()) return;
  const View here = seen.part(part);
  const auto sampled = [&](const cv::Mat& map, int method) {
    return resample(map, view, here, cv::BORDER_REPLICATE, method);
  };
  const cv::Mat1f reach = sampled(weight, cv::INTER_LINEAR), grains = sampled(grainy, cv::INTER_LINEAR);
  const cv::Mat3f base = sampled(coarse, cv::INTER_CUBIC), added = sampled(change, cv::INTER_CUBIC);
  const cv::Mat3f gains = sampled(gain, cv::INTER_LINEAR);
  cv::Mat4f colours = toPerceptual(frame.image(part));
  forEachSample(part.size(), [&](int y, int x) {
    cv::Vec4f& colour = colours(y, x);
    for (int c = 0; c < 3; ++c) {
      const float detail = colour[c] - base(y, x)[c];
      colour[c] += colour[3] * (added(y, x)[c] + gains(y, x)[c] * detail +
                                grains(y, x) * std::clamp(detail, -grain, grain));
    }
  });
  const cv::Mat1b changed = reach > 0;
  fromPerceptual(colours).copyTo(frame.image(part), changed);
  frame.region(part).setTo(255, changed);
}

Finisher::Finisher(const Stage& stage, const Edit& edit, const View& view)
    : blank_{view, stage.itemsIn(edit, view.area), edit.camera}, frame_(stage.parts().photo.size()) {
  const cv::Rect area = view.area;
  const Frame draft = stage.drawEvenly(edit, area, view.size);
  blank_.coarse = coloursOf(draft.image);
  seen_ = fractionsOf(overGrey(draft.image));
  region_ = draft.region > 0;
  for (const Stroke& stroke : edit.regionStrokes) {
    if (!stroke.erases) paint(region_, area, stroke);
  }
  guessed_ = draft.invented.empty() ? cv::Mat1b::zeros(view.size) : draft.invented > 0;
  if (edit.camera.still()) {
    const Cast cast(stage.parts(), edit);
    cv::Mat1b holes = cv::Mat1b::zeros(view.size);
    for (const Subject* subject : cast.departed)
      holes |= spread(coverageIn(*subject->figure->matte(), view) > 0, 3);
    for (const Mover& mover : cast.movers) {
      cv::Mat1f cover;
      cv::extractChannel(mover.figure().draw(mover.placement, view).image, cover, 3);
      holes.setTo(0, cover > 0.5);
      if (!mover.item->pose.reshapes()) carried_.push_back(cover.setTo(0, guessed_));
    }
    guessed_ |= holes;
  }
  const cv::Rect middle = grown({(area.tl() + area.br()) / 2, cv::Size()}, grainSide / 2) & area;
  blank_.grain = grainOf(coloursOf(stage.parts().photo.linear(middle)), view.scale());
}

Finish Finisher::finish(const cv::Mat3b& drawn, const Job& job) const {
  job.report("Finishing");
  // After an orbit everything has changed, and the draft is the best guide to where it is.
  const bool framed = cv::countNonZero(region_) < 0.95 * static_cast<double>(region_.total());
  const cv::Mat1b steady = framed ? ~spread(region_, 2) : ~spread(guessed_, 2);
  cv::Mat3f picture = aligned(fractionsOf(drawn), seen_, steady, carried_);
  job.check();
  picture = withoutCast(picture, seen_, steady);
  const cv::Mat1b region = grownRegion(picture, seen_, region_);
  if (framed) picture = levelled(picture, seen_, ~spread(region, 2));
  job.check();

  Finish result = blank_;
  result.weight = featherOf(region, blank_.view, frame_);
  const Likeness likeness = likenessOf(picture, seen_, guessed_, carried_);
  const cv::Mat3f lost = detailLostBy(picture, seen_, steady);
  result.coarse = blank_.coarse - lost;
  const cv::Mat3f kept = weighted(likeness.gain, likeness.trust), plain = seen_ - lost;
  result.change = weighted(plain.mul(kept) + weighted(picture, 1 - likeness.trust) - plain, result.weight);
  result.gain = weighted(kept - cv::Scalar::all(1), result.weight);
  result.grainy = result.weight.mul(1 - likeness.trust);
  return result;
}

Finish Finisher::glimpse(const cv::Mat3b& drawn) const {
  Finish result = blank_;
  result.weight = featherOf(region_, blank_.view, frame_);
  result.change = weighted(fractionsOf(resized(drawn, seen_.size())) - seen_, result.weight);
  result.gain = weighted(cv::Mat3f(seen_.size(), cv::Vec3f::all(-1)), result.weight);
  result.grainy = cv::Mat1f::zeros(seen_.size());
  return result;
}

}  // namespace restage
