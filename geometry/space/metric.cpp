#include "geometry/space/metric.h"

#include <Eigen/Cholesky>

#include "core/raster.h"
#include "geometry/robust.h"
#include "geometry/space/depth.h"
#include "geometry/space/facets.h"

namespace restage::fitting {
namespace {

/// The plane through most of the pixels in `area`. Inverse depth is linear on it.
Plane planeThrough(const cv::Mat1f& inverse, const cv::Mat1b& area, const Camera& camera) {
  Vec3 plane = Vec3::Zero();
  for (const double tolerance : {HUGE_VAL, 0.05, 0.02, 0.01, 0.005}) {
    Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
    Vec3 sums = Vec3::Zero();
    for (int y = 0; y < area.rows; y += 2)
      for (int x = 0; x < area.cols; x += 2) {
        if (!area(y, x)) continue;
        const Vec3 ray = camera.ray(cv::Point(x, y));
        const double weight = 1 / squared(1 + squared((plane.dot(ray) / inverse(y, x) - 1) / tolerance));
        moments += weight * ray * ray.transpose();
        sums += weight * ray * inverse(y, x);
      }
    plane = moments.ldlt().solve(sums);
  }
  return {-plane.normalized(), 1 / plane.norm()};
}

}  // namespace

std::optional<Space> metricSpace(const Camera& camera, const cv::Mat1f& depth) {
  if (depth.empty()) return std::nullopt;
  const cv::Mat1b known = (depth > 1e-4) & (depth < farthest);
  if (!cv::hasNonZero(known)) return std::nullopt;
  cv::Mat1f inverse = 1 / depth;
  inverse.setTo(1 / farthest, ~known);
  inverse = resized(inverse, fitted(camera.size, analysisSide));

  Space space{camera, std::nullopt, 1 / inverse, true};
  space.metric = true;
  const std::optional<Ground> ground = readLayout(normalised(inverse, inverse.size())).ground;
  if (!ground) return space;
  const Plane floor = planeThrough(inverse, ground->mask, space.depthCamera());
  if (!(-floor.normal.z() < std::sin(steepestFloor))) return space;
  space.floor = floor;
  space.up = floor.normal;
  space.depth = depthOf(flattened(inverse, inverseDepthOf(floor, space.depthCamera()), ground->mask));
  return space;
}

}  // namespace restage::fitting
