#include "imaging/draft/plate.h"

#include <opencv2/imgproc.hpp>

#include "imaging/clean_plate.h"
#include "imaging/draft/borrowing.h"
#include "imaging/draft/remnants.h"
#include "imaging/draft/sampling.h"
#include "imaging/fill.h"
#include "imaging/shadow/halo.h"
#include "scene/stroke.h"

namespace restage {
namespace {

constexpr double widestHalo =
    0.2;  // as a share of the frame: anything wider is the light of the place itself
constexpr double faintestChange = 0.008;  // as a share of the light

/// The pixels that the shadow darkens.
cv::Rect extentOf(const Shadow& shadow, const cv::Mat1b& marked) {
  return enclosing(shadow.view.part(cv::boundingRect(marked)).area);
}

Camera cameraFor(const Camera& camera, const View& view) {
  return {view.size, camera.focal * view.scale(), view.fromPhoto(camera.centre)};
}

/// Brightens the shadow in `task`, and adds what that cannot mend to its hole. Returns what it changed.
cv::Mat1b liftShadow(const Shadow& shadow, const View& view, const cv::Mat1b& inFront, FillTask& task) {
  cv::Mat1f density = resample(shadow.seen, shadow.view, view, cv::BORDER_CONSTANT);
  forEachSample(view.size, [&](int y, int x) {
    float& here = density(y, x);
    here *= 1 - static_cast<float>(inFront(y, x)) / 255;
    if (here > 0) task.image(y, x) = task.image(y, x).mul(shadow.gain(-here));
  });
  const cv::Mat1b strong = resample(shadow.strong, shadow.view, view, cv::BORDER_CONSTANT) > 127;
  task.hinted = strong & ~task.hole & ~task.forbidden & (task.labels != Surfaces::clutter);
  task.hole |= task.hinted;
  return density > 0;
}

/// Takes the mirror image of `figure` out of `task`, and adds what that cannot mend to its hole. Returns what
/// it changed.
cv::Mat1b liftReflection(const Figure& figure, const Reflection& reflection, const View& view,
                         FillTask& task) {
  const cv::Mat3f light = reflection.draw(figure, figure.placed({}), view);
  cv::Mat1f strength(view.size, 0.F);
  forEachSample(view.size, [&](int y, int x) {
    if (task.labels(y, x) != 0) return;
    cv::Vec4f& colour = task.image(y, x);
    strength(y, x) =
        cv::norm(light(y, x), cv::NORM_INF) / (cv::norm(cv::Vec3f(colour.val), cv::NORM_INF) + 0.02);
    if (strength(y, x) > faintestChange) colour = reflected(colour, -light(y, x));
  });
  const cv::Mat1b strong =
      spread(strength > 0.15, 0.04 * std::sqrt(figure.matte()->bounds().area()) * view.scale()) &
      (task.labels == 0) & ~task.hole;
  task.hinted |= strong;
  task.hole |= strong;
  return strength > faintestChange;
}

/// Takes the halo round `object` out of `task`. Returns what it changed.
cv::Mat1b liftHalo(const cv::Mat1b& object, const cv::Mat1b& others, double frameSide, FillTask& task) {
  // It lies on what the object hides a part of, too.
  cv::Mat1b inFront = others.clone();
  for (const Remnant& remnant : task.remnants) {
    if (cv::countNonZero(remnant.certain.pixels) > cv::countNonZero(object))
      inFront(remnant.certain.bounds()).setTo(0, spread(remnant.certain.pixels, 2));
  }
  const cv::Mat3f halo = haloOf(task.image, object, ~task.hole & (inFront < 32), widestHalo * frameSide);
  cv::Mat1b changed(object.size(), 0);
  forEachSample(object.size(), [&](int y, int x) {
    const cv::Vec3f here = halo(y, x) * (1 - inFront(y, x) / 255.0) *
                           ramp(cv::norm(halo(y, x), cv::NORM_INF), faintestChange, 3 * faintestChange);
    if (here == cv::Vec3f()) return;
    for (int c = 0; c < 3; ++c) task.image(y, x)[c] *= std::exp(-here[c]);
    changed(y, x) = 255;
  });
  return changed;
}

/// What `strokes` leave painted in `view`; or if `inverted`, what they leave erased.
cv::Mat1b paintedIn(const View& view, const std::vector<Stroke>& strokes, bool inverted = false) {
  cv::Mat1b canvas = cv::Mat1b::zeros(view.size);
  for (Stroke stroke : strokes) {
    for (cv::Point2d& point : stroke.points) point = view.fromPhoto(point);
    paint(canvas, frameOf(view.size),
          {stroke.points, stroke.radius * view.scale(), stroke.erases != inverted});
  }
  return canvas;
}

/// Has `task`, whose image was `before` until the shadow was lifted, follow the artist's strokes.
void follow(const Repairs& repairs, const View& view, const LinearImage& before, FillTask& task,
            cv::Mat1b& region) {
  if (!repairs.shadow.empty()) {
    const cv::Mat1b open = ~task.hole | task.hinted;
    const cv::Mat1b shaded = (paintedIn(view, repairs.shadow) > 127) & open & ~task.forbidden;
    const cv::Mat1b lit = (paintedIn(view, repairs.shadow, true) > 127) & open;
    task.hinted = (task.hinted | shaded) & ~lit;
    task.hole = (task.hole | shaded) & ~lit;
    region &= ~lit;
    before.copyTo(task.image, lit);
  }
  if (repairs.sources.empty() && repairs.barred.empty()) return;
  task.barred = paintedIn(view, repairs.barred) > 0;
  if (const cv::Mat1b sources = paintedIn(view, repairs.sources) > 0; cv::hasNonZero(sources & ~task.hole))
    task.barred |= ~sources;
}

}  // namespace

void Plate::draw(const View& view, LinearImage& image, cv::Mat1b& changed) const {
  const cv::Rect part = view.touching(pixels.area());
  if (part.empty()) return;
  const cv::Mat1b marked = region.seenBy(view.part(part), cv::BORDER_REPLICATE);
  pixels.seenBy(view.part(part), cv::BORDER_REPLICATE).copyTo(image(part), marked);
  changed(part).setTo(255, marked);
}

cv::Rect plateArea(const Figure& figure, const Shadow& shadow, const Mask& extra) {
  const cv::Rect object = figure.matte()->bounds() | extra.bounds();
  const int context = 24 + cvRound(0.8 * std::sqrt(object.area()));
  cv::Rect area = grown(object, context) | enclosing(shadow.reflection.reach(figure, figure.placed({})));
  if (!shadow.seen.empty()) {
    area |= extentOf(shadow, shadow.seen > 0);
    if (const cv::Rect strong = extentOf(shadow, shadow.strong); !strong.empty())
      area |= grown(strong, context / 2);
  }
  return area & frameOf(figure.camera().size);
}

Plate makePlate(const PlateTask& plate, const Job& job) {
  const Repairs& repairs = plate.repairs;
  cv::Rect area = plateArea(plate.figure, plate.shadow, plate.extra);
  for (const auto* strokes : {&repairs.shadow, &repairs.sources}) {
    for (const Stroke& stroke : *strokes) area |= grown(boundsOf(stroke), 24) & plate.photo.frame();
  }
  const View view = View::of(area, plate.longest);
  const Surfaces& surfaces = plate.setting.surfaces;
  FillTask task{.image = plate.photo.linear(area, view.size).clone(),
                .labels = resample(surfaces.labels, {plate.photo.frame(), surfaces.labels.size()}, view,
                                   cv::BORDER_REPLICATE, cv::INTER_NEAREST),
                .planes = surfaces.planes,
                .camera = cameraFor(plate.figure.camera(), view)};
  cv::Mat1b gone = cv::Mat1b::zeros(view.size);
  for (const auto& earlier : plate.under) earlier->draw(view, task.image, gone);
  job.check();

  // Sharpening and compression leave a rim round an object, and it lends the ground beside it its colour.
  const Mask& matte = *plate.figure.matte();
  const double rim = (2 + 0.008 * std::sqrt(matte.bounds().area())) * view.scale() + 0.5;
  const cv::Mat1b object = coverageIn(matte, view) > 2;
  cv::Mat1b others = cv::Mat1b::zeros(view.size);
  for (const auto& other : plate.setting.others) others = cv::max(others, coverageIn(*other->matte(), view));
  job.check();
  const cv::Mat1b rimmed = spread(object, rim);
  task.remnants = remnantsBehind(plate.figure, plate.setting.others, view, rimmed, job);
  cv::Mat1b spared = others >= 128;
  for (const Remnant& remnant : task.remnants)
    spared(remnant.certain.bounds()).setTo(0, remnant.certain.pixels);
  task.hole = (rimmed & ~spared) | spread(object, 1) | (coverageIn(plate.extra, view) > 127);
  task.forbidden = spread(others > 32, 1) & ~task.hole;
  task.labels.setTo(Surfaces::clutter, task.forbidden);
  task.hinted = cv::Mat1b::zeros(view.size);

  job.check();

  FillTask untouched = task;
  untouched.hole = task.hole.clone();
  if (repairs.plate || !repairs.shadow.empty()) untouched.image = task.image.clone();
  cv::Mat1b region = cv::Mat1b::zeros(view.size);
  if (!plate.shadow.seen.empty()) region = liftShadow(plate.shadow, view, others, task);
  if (plate.shadow.reflection.strength > 0)
    region |= liftReflection(plate.figure, plate.shadow.reflection, view, task);
  region |= liftHalo(object, others, std::sqrt(plate.photo.size().area()) * view.scale(), task);
  follow(repairs, view, untouched.image, task, region);
  region |= task.hole;
  const std::optional<LinearImage> shot =
      repairs.plate ? fromCleanPlate(untouched, repairs.plate->seenBy(view), object, region, job)
                    : std::nullopt;
  const LinearImage filled = shot ? *shot : fillHole(task, job);

  const cv::Rect used = grown(cv::boundingRect(region), 2) & frameOf(view.size);
  return {Pyramid(filled(used).clone(), view.part(used)), Pyramid(region(used).clone(), view.part(used))};
}

}  // namespace restage
