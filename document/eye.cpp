#include "document/eye.h"

#include <algorithm>

#include "scene/viewpoint.h"

namespace restage {
namespace {

constexpr double nearestDepth = 1e-4;

}  // namespace

Eye::Eye(const Camera& camera, const Eigen::Isometry3d& viewFromPhoto)
    : camera_(camera), rotation_(viewFromPhoto.linear()), position_(viewFromPhoto.inverse().translation()) {}

Eye::Eye(const Space& space, const CameraMove& move)
    : Eye(space.camera, restage::viewFromPhoto(space, move)) {}

std::optional<cv::Point2d> Eye::project(const Vec3& point) const {
  const Vec3 seen = toView(point);
  return seen.z() > nearestDepth ? std::optional(camera_.project(seen)) : std::nullopt;
}

std::optional<Vec3> Eye::hit(const Plane& plane, const cv::Point2d& pixel) const {
  const Vec3 direction = ray(pixel);
  const double depth = -plane.heightOf(position_) / plane.normal.dot(direction);
  if (!std::isfinite(depth) || depth < nearestDepth) return std::nullopt;
  return position_ + depth * direction;
}

std::optional<Vec3> Eye::hit(const Box& box, const cv::Point2d& pixel) const {
  const Eigen::Array3d from = box.axes.transpose() * (position_ - box.center);
  const Eigen::Array3d direction = box.axes.transpose() * ray(pixel);
  const Eigen::Array3d low = (-box.size.array() / 2 - from) / direction;
  const Eigen::Array3d high = (box.size.array() / 2 - from) / direction;
  const double enters = low.min(high).maxCoeff();
  if (!(enters > nearestDepth && enters <= low.max(high).minCoeff())) return std::nullopt;
  return position_ + enters * ray(pixel);
}

std::optional<double> Eye::along(const Vec3& origin, const Vec3& axis, const cv::Point2d& pixel) const {
  const Vec3 toEye = position_ - origin;
  const std::optional<Vec3> point =
      hit(planeThrough(origin, (toEye - axis * axis.dot(toEye)).normalized()), pixel);
  return point ? std::optional(axis.dot(*point - origin)) : std::nullopt;
}

double Eye::metresPerPixel(const Vec3& point) const {
  return std::max(toView(point).z(), nearestDepth) / camera_.focal;
}

cv::Point2d Eye::photoPixel(const Space& space, const cv::Point2d& pixel) const {
  if (position_.isZero() && rotation_.isIdentity()) return pixel;
  constexpr double stride = 1.004;
  double nearest = 0, farthest = 0;
  cv::minMaxIdx(space.depth, &nearest, &farthest);
  const Camera small = space.depthCamera();
  const double limit = 2 * (farthest + position_.norm());
  cv::Point2d last = pixel;
  const int steps = cvCeil(std::log(10 * limit / nearest) / std::log(stride));
  for (int step = steps; step >= 0; --step) {
    const Vec3 point = position_ + limit * std::pow(stride, -step) * ray(pixel);
    if (point.z() < nearestDepth) continue;
    const cv::Point at(small.project(point));
    if (!frameOf(space.depth.size()).contains(at)) continue;
    last = camera_.project(point);
    if (point.z() >= space.depth(at)) break;
  }
  return last;
}

}  // namespace restage
