#pragma once

#include <Eigen/Core>
#include <opencv2/core.hpp>
#include <optional>

/// 3D values are in metres in the camera's frame: x right, y down, z forward.
namespace restage {

using Vec3 = Eigen::Vector3d;

/// The points p with normal.dot(p) + distance = 0. The unit normal points to the camera's side.
struct Plane {
  Vec3 normal = -Vec3::UnitY();
  double distance = 1;

  double heightOf(const Vec3& point) const { return normal.dot(point) + distance; }
  Vec3 below(const Vec3& point) const { return point - heightOf(point) * normal; }

  /// Where a ray from the camera meets the plane; nothing at or past the horizon.
  std::optional<Vec3> hit(const Vec3& ray) const {
    const double descent = -normal.dot(ray);
    if (descent <= 1e-9) return std::nullopt;
    return ray * (distance / descent);
  }
};

/// A pinhole with square pixels.
struct Camera {
  cv::Size size;
  double focal = 1;
  cv::Point2d centre;

  /// A camera whose axis passes through the middle of the frame.
  static Camera centred(const cv::Size& size, double focal) {
    return {size, focal, {(size.width - 1) / 2.0, (size.height - 1) / 2.0}};
  }

  /// The middle of the frame, which after a crop or a shift is not `centre`.
  cv::Point2d middle() const { return centred(size, focal).centre; }

  /// The point at depth 1 that `pixel` shows.
  Vec3 ray(const cv::Point2d& pixel) const {
    return {(pixel.x - centre.x) / focal, (pixel.y - centre.y) / focal, 1};
  }

  cv::Point2d project(const Vec3& point) const {
    return {centre.x + focal * point.x() / point.z(), centre.y + focal * point.y() / point.z()};
  }

  /// The same camera for the same frame resized to `other`, whose shape is about the same.
  Camera resizedTo(const cv::Size& other) const {
    const double sx = static_cast<double>(other.width) / size.width;
    const double sy = static_cast<double>(other.height) / size.height;
    return {other, focal * (sx + sy) / 2, {(centre.x + 0.5) * sx - 0.5, (centre.y + 0.5) * sy - 0.5}};
  }
};

/// Columns for right, the unit vector `up`, and toward the camera: level, and squared to the picture.
Eigen::Matrix3d levelAxes(const Vec3& up);

/// 1/z of `plane` at each pixel; negative past its horizon.
cv::Mat1f inverseDepthOf(const Plane& plane, const Camera& camera);

}  // namespace restage
