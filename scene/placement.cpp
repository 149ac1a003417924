#include "scene/placement.h"

#include <algorithm>
#include <numbers>

namespace restage {
namespace {

constexpr double farthest = 12;   // times its distance in the photo
constexpr double nearest = 0.15;  // likewise, for its nearest corner

/// The point of `plane` at `pixel`, or at the closest pixel whose depth is from `near` to `far`.
Vec3 pointWithin(const Camera& camera, const Plane& plane, cv::Point2d pixel, double near, double far) {
  // Inverse depth is linear in the picture, so the closest allowed pixel lies along its gradient.
  const double inverse = -plane.normal.dot(camera.ray(pixel)) / plane.distance;
  const double allowed = std::clamp(inverse, 1 / far, 1 / near);
  const cv::Point2d gradient =
      cv::Point2d(plane.normal.x(), plane.normal.y()) / (-plane.distance * camera.focal);
  if (const double slope = gradient.dot(gradient); slope > 0)
    pixel += gradient * ((allowed - inverse) / slope);
  return camera.ray(pixel) / allowed;
}

/// How far the box reaches from its foot toward the camera.
double reachOf(const Box& box) {
  return box.foot().z() - box.center.z() + box.axes.row(2).cwiseAbs().dot(box.size) / 2;
}

/// The plane through `point` that the object slides in.
Plane slidingPlane(const Solid& solid, const Vec3& point) {
  const Vec3 normal = solid.support ? solid.support->normal : Vec3(-Vec3::UnitZ());
  const double distance = -normal.dot(point);
  return distance > 1e-6 ? Plane{normal, distance} : Plane{-Vec3::UnitZ(), point.z()};
}

Eigen::Matrix3d shapeOf(const Box& box, const Pose& pose) {
  const auto about = [](double degrees, const Vec3& axis) {
    return Eigen::AngleAxisd(degrees * std::numbers::pi / 180, axis).toRotationMatrix();
  };
  if (pose.turn == 0 && pose.tilt == 0 && pose.roll == 0 && pose.stretch == Vec3::Ones())
    return Eigen::Matrix3d::Identity();
  return box.axes * about(pose.turn, Vec3::UnitY()) * about(pose.tilt, Vec3::UnitX()) *
         about(pose.roll, Vec3::UnitZ()) * pose.stretch.asDiagonal() * box.axes.transpose();
}

/// Where the foot slides to, before it is lifted or pushed away.
Vec3 slidFoot(const Camera& camera, const Solid& solid, const Pose& pose) {
  const Vec3 foot = solid.box.foot();
  const double near = std::min(foot.z(), nearest * foot.z() + pose.scale * reachOf(solid.box));
  return pointWithin(camera, slidingPlane(solid, foot), camera.project(foot) + pose.by, near,
                     farthest * foot.z());
}

}  // namespace

Box Placement::apply(const Box& box) const {
  const Eigen::Matrix3d edges = scale * shape * box.axes;
  return {apply(box.center), box.size.cwiseProduct(edges.colwise().norm().transpose()),
          edges.colwise().normalized()};
}

Placement place(const Camera& camera, const Solid& solid, const Pose& pose) {
  const Box& box = solid.box;
  Placement placement{box.foot(), slidFoot(camera, solid, pose), pose.scale, shapeOf(box, pose)};
  const double closest = std::min(placement.to.z(), nearest * box.foot().z());
  placement.to *= std::max(placement.to.z() + pose.depth, closest) / placement.to.z();

  // A tilted box rests on its lowest corner.
  const Vec3 up = box.axes.col(1);
  double sunk = 0;
  if (pose.tilt != 0 || pose.roll != 0) {
    for (const Vec3& corner : box.corners())
      sunk = std::max(sunk, up.dot(placement.to - placement.apply(corner)));
  }
  placement.to += up * (pose.lift + sunk);
  placement.to.z() = std::max(placement.to.z(), closest);
  return placement;
}

Pose dictated(const Camera& camera, const Solid& solid, Pose pose, std::optional<double> size,
              std::optional<double> depth) {
  if (pose.by == cv::Point2d() && !depth) {
    pose.scale = size.value_or(pose.scale);
    return pose;
  }
  const double home = solid.box.foot().z();
  const double slid = slidFoot(camera, solid, pose).z();
  const double wanted = depth ? std::max(home + *depth, nearest * home) : slid;
  pose.depth = wanted - slid;
  if (size) pose.scale = *size * wanted / home;
  return pose;
}

Pose pulled(const Camera& camera, const Solid& solid, const Pose& pose, const Vec3& grabbed,
            const cv::Point2d& shift) {
  if (shift == cv::Point2d()) return pose;
  const Placement start{solid.box.foot(), slidFoot(camera, solid, pose)};
  // A point near eye level hardly moves in the picture however far the object slides, so pull a lower one.
  const Plane ground = slidingPlane(solid, start.to);
  const Vec3 handle = grabbed - ground.normal * std::max(0.0, ground.heightOf(grabbed) - ground.distance / 2);
  const Vec3 goal = pointWithin(camera, slidingPlane(solid, handle), camera.project(handle) + shift,
                                nearest * handle.z(), farthest * handle.z());
  Vec3 foot = start.to + goal - handle;
  foot.z() = std::max(foot.z(), nearest * start.from.z());

  Pose result = pose;
  result.by = camera.project(foot) - camera.project(start.from);
  result.by = camera.project(slidFoot(camera, solid, result)) - camera.project(start.from);
  return result;
}

}  // namespace restage
