#pragma once

#include <Eigen/Geometry>

#include "scene/edit.h"

namespace restage {

/// The camera that the canvas looks through. Points, planes and directions are in the frame of the photo's
/// camera, wherever this one has gone; pixels are those of this one's picture.
class Eye {
 public:
  Eye() = default;
  Eye(const Camera& camera, const Eigen::Isometry3d& viewFromPhoto);
  explicit Eye(const Space& space, const CameraMove& move = {});

  const Camera& camera() const { return camera_; }
  const Vec3& position() const { return position_; }
  Vec3 ray(const cv::Point2d& pixel) const { return fromView(camera_.ray(pixel)); }

  /// Nothing for a point that is not in front.
  std::optional<cv::Point2d> project(const Vec3& point) const;
  /// Nothing where the ray misses. Either side of the plane counts.
  std::optional<Vec3> hit(const Plane& plane, const cv::Point2d& pixel) const;
  /// Where the ray enters `box`.
  std::optional<Vec3> hit(const Box& box, const cv::Point2d& pixel) const;
  /// How many metres from `origin`, along the unit vector `axis`, `pixel` points; nothing if it cannot tell.
  std::optional<double> along(const Vec3& origin, const Vec3& axis, const cv::Point2d& pixel) const;
  /// The width of a pixel at `point`.
  double metresPerPixel(const Vec3& point) const;
  /// The pixel of the photo whose surface is seen at `pixel`.
  cv::Point2d photoPixel(const Space& space, const cv::Point2d& pixel) const;

  Eigen::Isometry3d viewFromPhoto() const {
    Eigen::Isometry3d view(rotation_);
    return view.translate(-position_);
  }
  Vec3 toView(const Vec3& point) const { return rotation_ * (point - position_); }
  Plane toView(const Plane& plane) const { return {rotation_ * plane.normal, plane.heightOf(position_)}; }
  Box toView(const Box& box) const { return {toView(box.center), box.size, rotation_ * box.axes}; }
  /// A direction of this camera's frame in that of the photo's.
  Vec3 fromView(const Vec3& direction) const { return rotation_.transpose() * direction; }

 private:
  Camera camera_;
  Eigen::Matrix3d rotation_ = Eigen::Matrix3d::Identity();
  Vec3 position_ = Vec3::Zero();
};

/// The plane through `point` whose normal is the unit vector `normal`.
inline Plane planeThrough(const Vec3& point, const Vec3& normal) {
  return {normal, -normal.dot(point)};
}

}  // namespace restage
