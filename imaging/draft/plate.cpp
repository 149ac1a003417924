#include "imaging/draft/plate.h"

#include <opencv2/imgproc.hpp>

#include "imaging/draft/remnants.h"
#include "imaging/draft/sampling.h"
#include "imaging/fill.h"

namespace restage {
namespace {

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
  cv::Rect area = grown(object, context);
  if (!shadow.seen.empty()) {
    area |= extentOf(shadow, shadow.seen > 0);
    if (const cv::Rect strong = extentOf(shadow, shadow.strong); !strong.empty())
      area |= grown(strong, context / 2);
  }
  return area & frameOf(figure.camera().size);
}

Plate makePlate(const PlateTask& plate, const Job& job) {
  const cv::Rect area = plateArea(plate.figure, plate.shadow, plate.extra);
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
    spared(remnant.visible.bounds()).setTo(0, remnant.visible.pixels);
  task.hole = (rimmed & ~spared) | spread(object, 1) | (coverageIn(plate.extra, view) > 127);
  task.forbidden = spread(others > 32, 1) & ~task.hole;
  task.labels.setTo(Surfaces::clutter, task.forbidden);
  task.hinted = cv::Mat1b::zeros(view.size);

  job.check();

  cv::Mat1b region = cv::Mat1b::zeros(view.size);
  if (!plate.shadow.seen.empty()) region = liftShadow(plate.shadow, view, others, task);
  region |= task.hole;
  const LinearImage filled = fillHole(task, job);

  const cv::Rect used = grown(cv::boundingRect(region), 2) & frameOf(view.size);
  return {Pyramid(filled(used).clone(), view.part(used)), Pyramid(region(used).clone(), view.part(used))};
}

}  // namespace restage
