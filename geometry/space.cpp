#include "geometry/space.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "core/raster.h"

namespace restage {

Space solveSpace(const SpaceClues& clues, const Job& job) {
  job.check();
  const cv::Size size = clues.size;
  const double focal = clues.focal.value_or(std::max(size.width, size.height));
  const Plane floor{{0, -std::cos(0.4), -std::sin(0.4)}, 1.4};
  Space space{{size, focal, {(size.width - 1) / 2.0, (size.height - 1) / 2.0}},
              floor,
              cv::Mat1f(fitted(size, analysisSide)),
              !clues.disparity.empty()};
  const Camera camera = space.depthCamera();
  const auto floorAt = [&](int x, int y) {
    return -floor.normal.dot(camera.ray({1. * x, 1. * y})) / floor.distance;
  };
  const cv::Mat1f disparity = space.measured ? resized(clues.disparity, camera.size) : cv::Mat();
  // The lower part of the frame is taken for floor, which gives the disparity its scale and shift.
  Eigen::Matrix2d moments = Eigen::Matrix2d::Identity() * 1e-9;
  Eigen::Vector2d sums(0, 0);
  for (int y = disparity.rows * 2 / 3; y < disparity.rows; ++y)
    for (int x = 0; x < disparity.cols; ++x) {
      const Eigen::Vector2d row(floorAt(x, y), 1);
      moments += row * row.transpose();
      sums += row * disparity(y, x);
    }
  const Eigen::Vector2d line = moments.inverse() * sums;
  for (int y = 0; y < space.depth.rows; ++y)
    for (int x = 0; x < space.depth.cols; ++x) {
      const double inverse = line[0] > 0 ? (disparity(y, x) - line[1]) / line[0] : 0.1;
      space.depth(y, x) = 1 / std::max({inverse, floorAt(x, y), 0.02});
    }
  return space;
}

}  // namespace restage
