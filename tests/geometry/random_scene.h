#pragma once

#include <Eigen/Geometry>
#include <opencv2/imgproc.hpp>

#include "geometry/robust.h"
#include "geometry/solid.h"

namespace restage {

inline double degreesBetween(const Vec3& a, const Vec3& b) {
  return std::atan2(a.cross(b).norm(), a.dot(b)) / degree;
}

/// The pixels that `box` covers.
inline cv::Mat1b outlineOf(const Box& box, const Camera& camera) {
  std::vector<cv::Point> corners, hull;
  for (const Vec3& corner : box.corners()) corners.emplace_back(camera.project(corner));
  cv::convexHull(corners, hull);
  cv::Mat1b mask(camera.size, 0);
  cv::fillConvexPoly(mask, hull, 255);
  return mask;
}

/// A box on a floor before a wall, seen from a place that `seed` decides.
struct RandomScene {
  explicit RandomScene(int seed) : random(1000 + 7919 * seed) {
    camera = Camera::centred({480, 320}, random.uniform(400., 700.));
    const double pitch = random.uniform(15., 35.) * degree, roll = random.uniform(-3., 3.) * degree;
    floor = {{std::sin(roll) * std::cos(pitch), -std::cos(roll) * std::cos(pitch), -std::sin(pitch)},
             random.uniform(0.5, 1.5)};
    const Vec3 foot = *floor.hit(camera.ray({random.uniform(190., 290.), random.uniform(200., 230.)}));
    for (double& side : box.size) side = random.uniform(60., 110.) * foot.z() / camera.focal;
    box.axes = turned(random.uniform(15., 40.) * (seed % 2 ? 1 : -1));
    box.center = foot + floor.normal * box.size.y() / 2;
    room = turned(random.uniform(-25., 25.));
    wall = {room.col(2), -1.5 * room.col(2).dot(foot)};
  }

  Eigen::Matrix3d turned(double degrees) const {
    return Eigen::AngleAxisd(degrees * degree, floor.normal) * levelAxes(floor.normal);
  }

  /// The depth at which the ray through `pixel` enters the box.
  std::optional<double> depthOfBox(const cv::Point2d& pixel) const {
    const Eigen::Array3d along = box.axes.transpose() * camera.ray(pixel),
                         centre = box.axes.transpose() * box.center;
    const Eigen::Array3d half = (box.size.array() / 2 / along).abs();
    const double enters = (centre / along - half).maxCoeff();
    return enters < (centre / along + half).minCoeff() ? std::optional(enters) : std::nullopt;
  }

  /// The true space, and the box's mask in it.
  std::pair<Space, Mask> seen() const {
    cv::Mat1f depth = 1 / cv::max(inverseDepthOf(floor, camera), inverseDepthOf(wall, camera));
    cv::Mat1b mask(camera.size, 0);
    for (int y = 0; y < depth.rows; ++y)
      for (int x = 0; x < depth.cols; ++x)
        if (const auto z = depthOfBox(cv::Point(x, y))) {
          depth(y, x) = *z;
          mask(y, x) = 255;
        }
    return {{camera, floor, depth, true, floor.normal}, trimmed({{}, mask})};
  }

  cv::RNG random;
  Camera camera;
  Plane floor, wall;
  Eigen::Matrix3d room;  ///< The axes of the wall and of the floor's tiles.
  Box box;
};

}  // namespace restage
