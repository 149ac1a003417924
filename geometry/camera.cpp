#include "geometry/camera.h"

#include <Eigen/Geometry>

namespace restage {

Eigen::Matrix3d levelAxes(const Vec3& up) {
  const Vec3 across = std::abs(up.x()) < 0.999 ? Vec3::UnitX() : Vec3::UnitY();
  const Vec3 right = (across - up * up.dot(across)).normalized();
  return (Eigen::Matrix3d() << right, up, right.cross(up)).finished();
}

cv::Mat1f inverseDepthOf(const Plane& plane, const Camera& camera) {
  cv::Mat1f inverse(camera.size);
  for (int y = 0; y < inverse.rows; ++y)
    for (int x = 0; x < inverse.cols; ++x)
      inverse(y, x) = -plane.normal.dot(camera.ray(cv::Point(x, y))) / plane.distance;
  return inverse;
}

}  // namespace restage
