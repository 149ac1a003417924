#include "geometry/solid/box.h"

#include <Eigen/Geometry>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "geometry/robust.h"

namespace restage::fitting {
namespace {

constexpr int directions = 48;
/// The mean distance between the two outlines, in spans, for a sure box and for surely something else.
constexpr double boxMisfit = 0.012, otherMisfit = 0.022;
/// What a change of size by a factor of e costs, in the same unit. It settles what an outline leaves open.
constexpr double stiffness = 0.01;

/// How far an outline reaches in each of a set of directions.
using Reach = Eigen::Array<double, directions, 1>;

Reach reachOf(const std::vector<cv::Point2d>& points) {
  static const Reach angles = Reach::LinSpaced(0, directions - 1) * (2 * CV_PI / directions);
  static const Reach across = angles.cos(), down = angles.sin();
  Reach reach = Reach::Constant(-HUGE_VAL);
  for (const cv::Point2d& point : points) reach = reach.max(across * point.x + down * point.y);
  return reach;
}

Reach reachOf(const Box& box, const Camera& camera) {
  std::vector<cv::Point2d> outline;
  outline.reserve(8);
  for (Vec3 corner : box.corners()) {
    corner.z() = std::max(corner.z(), 1e-6);
    outline.push_back(camera.project(corner));
  }
  return reachOf(outline);
}

}  // namespace

Box squaredUp(Box box) {
  if (std::abs(box.axes(0, 2)) > std::abs(box.axes(0, 0))) {
    box.axes.col(0) = box.axes.col(2);
    std::swap(box.size.x(), box.size.z());
  }
  if (box.axes(0, 0) < 0) box.axes.col(0) *= -1;
  box.axes.col(2) = box.axes.col(0).cross(box.axes.col(1));
  return box;
}

Cuboid fitCuboid(const Closeup& closeup, const Box& start) {
  std::vector<cv::Point> samples, hull;
  cv::findNonZero(closeup.room == 1, samples);
  cv::convexHull(samples, hull);
  const double convexity =
      squared(closeup.span) / (cv::contourArea(hull) + cv::arcLength(hull, true) / 2 + 1);
  if (convexity < 0.92) return {start, 0};
  const Reach outline = reachOf({hull.begin(), hull.end()}) + 0.5;

  const Vec3 up = start.axes.col(1);
  const auto changed = [&](const Eigen::VectorXd& by) {
    const Vec3 size = start.size.array() * by.head<3>().array().exp();
    const Vec3 foot = start.foot() + start.axes * Vec3(by[3], 0, by[4]) * start.size.norm();
    return Box{foot + up * size.y() / 2, size, Eigen::AngleAxisd(by[5], up) * start.axes};
  };
  const auto misfit = [&](const Eigen::VectorXd& by) {
    return std::sqrt((reachOf(changed(by), closeup.camera) - outline).square().mean()) / closeup.span;
  };
  const auto cost = [&](const Eigen::VectorXd& by) {
    return misfit(by) + stiffness * by.head<3>().squaredNorm();
  };
  const Eigen::VectorXd steps{{0.3, 0.3, 0.3, 0.1, 0.1, 0.3}};
  Eigen::VectorXd best = Eigen::VectorXd::Zero(6);
  for (const double yaw : {0.0, -20.0, 20.0, -40.0, 40.0}) {
    const Eigen::VectorXd by =
        minimised(cost, minimised(cost, Eigen::VectorXd::Unit(6, 5) * yaw * degree, steps), steps / 3);
    if (cost(by) < cost(best)) best = by;
  }
  return {squaredUp(changed(best)),
          (1 - ramp(misfit(best), boxMisfit, otherMisfit)) * ramp(convexity, 0.92, 0.96)};
}

cv::Mat1f inverseDepthOf(const Box& box, const Camera& camera) {
  cv::Mat1f inverse(camera.size, 2 / box.center.z());
  for (int axis = 0; axis < 3; ++axis) {
    const double offset = box.axes.col(axis).dot(box.center),
                 distance = std::abs(offset) - box.size[axis] / 2;
    if (distance > 0)
      inverse = cv::min(inverse,
                        inverseDepthOf(Plane{box.axes.col(axis) * (offset > 0 ? -1 : 1), distance}, camera));
  }
  // A face seen nearly edge on would run far past the box within a sample of the outline.
  return cv::max(inverse, 1 / (box.center.z() + box.axes.row(2).cwiseAbs().dot(box.size) / 2));
}

cv::Mat1f confined(const cv::Mat1f& inverse, const Box& box, const Closeup& closeup) {
  const Eigen::Array3d centre = box.axes.transpose() * box.center;
  cv::Mat1f front(inverse.size(), 0.F), inside(inverse.size(), 0.F);
  for (int y = 0; y < inverse.rows; ++y)
    for (int x = 0; x < inverse.cols; ++x) {
      const Eigen::Array3d along = box.axes.transpose() * closeup.camera.ray(cv::Point(x, y));
      const Eigen::Array3d half = (box.size.array() / 2 / along).abs();
      const double enters = (centre / along - half).maxCoeff(), leaves = (centre / along + half).minCoeff();
      if (!(enters > 0 && enters < leaves)) continue;
      front(y, x) = 1 / enters;
      inside(y, x) = std::clamp<double>(inverse(y, x), 1 / leaves, 1 / enters);
    }
  const cv::Mat1b both = closeup.mask & (front > 0);
  if (!cv::hasNonZero(both)) return inverse;
  const double filled =
      ramp(1.0 * cv::countNonZero(both) / cv::countNonZero(closeup.mask | (front > 0)), 0.82, 0.9);
  return blurred(interpolated(inside + (front - inside) * filled, both), 0.7);
}

}  // namespace restage::fitting
