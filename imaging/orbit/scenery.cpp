#include "imaging/orbit/scenery.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/orbit/facets.h"
#include "imaging/orbit/sheets.h"

namespace restage::orbit {
namespace {

using MattePtr = std::shared_ptr<const Mask>;

cv::Mat1b hiddenBy(const std::vector<MattePtr>& things, const Space& space) {
  const View view{frameOf(space.camera.size), space.depth.size()};
  cv::Mat1b hidden = cv::Mat1b::zeros(view.size);
  for (const MattePtr& matte : things) hidden |= coverageIn(*matte, view) > 32;
  return hidden;
}

}  // namespace

float Sheet::nearnessAt(const Camera& camera, const cv::Point2d& pixel) const {
  if (plane) return static_cast<float>(-plane->normal.dot(camera.ray(pixel)) / plane->distance);
  return sampleLinear(nearness.pixels, nearness.view.fromPhoto(pixel));
}

Vec3 Scenery::pointAt(const cv::Point2d& pixel) const {
  const Camera& camera = space.camera;
  const cv::Point2d within(std::clamp(pixel.x, 0.0, camera.size.width - 1.0),
                           std::clamp(pixel.y, 0.0, camera.size.height - 1.0));
  const cv::Point at = owners.view.fromPhoto(within);
  const Sheet& sheet = sheets[owners.pixels(std::clamp(at.y, 0, owners.pixels.rows - 1),
                                            std::clamp(at.x, 0, owners.pixels.cols - 1))];
  return camera.ray(within) / std::max(sheet.nearnessAt(camera, within), far);
}

Scenery sceneryOf(const Photo& photo, const Space& space, std::vector<MattePtr> things,
                  const std::vector<MattePtr>& loose, int detail, const Job& job) {
  job.report("Taking the scene apart");
  things.insert(things.begin(), loose.begin(), loose.end());
  things.resize(std::min(things.size(), mostThings));
  // What is small lies on what is large: a cushion on a sofa.
  std::ranges::stable_sort(things, std::greater(),
                           [](const MattePtr& matte) { return matte->bounds().area(); });
  const Depths depths = depthsOf(space, hiddenBy(things, space));
  job.check();
  const Partition parts = partition(photo.srgb(photo.frame(), fitted(photo.size(), detail)), photo.size(),
                                    depths, things, loose, job);

  const LinearImage colours = photo.linear(photo.frame(), depths.camera.size);
  Scenery scenery{space, sheetsOf(space, depths, parts, colours, job)};
  scenery.owners = {{photo.frame(), parts.owners.size()}, parts.owners};
  double far = 0;
  cv::minMaxLoc(depths.nearness, &far);
  scenery.far = static_cast<float>(far);
  const cv::Mat1b distant = depths.nearness <= (far + cv::mean(depths.nearness)[0]) / 2 * 1.001;
  scenery.beyond = {{photo.frame(), colours.size()},
                    interpolated(blurredWithin(colours, distant, 12), distant)};
  scenery.facets = facetsOf(scenery, job);
  return scenery;
}

}  // namespace restage::orbit
