#include "imaging/draft/placement.h"

#include <algorithm>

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

}  // namespace

Placement place(const Camera& camera, const Solid& solid, const Pose& pose) {
  const Vec3 foot = solid.box.foot();
  const double near = std::min(foot.z(), nearest * foot.z() + pose.scale * reachOf(solid.box));
  const Vec3 to = pointWithin(camera, slidingPlane(solid, foot), camera.project(foot) + pose.by, near,
                              farthest * foot.z());
  return {foot, to, pose.scale};
}

Pose pulled(const Camera& camera, const Solid& solid, const Pose& pose, const Vec3& grabbed,
            const cv::Point2d& shift) {
  if (shift == cv::Point2d()) return pose;
  const Placement start = place(camera, solid, pose);
  // A point near eye level hardly moves in the picture however far the object slides, so pull a lower one.
  const Plane ground = slidingPlane(solid, start.to);
  const Vec3 handle = grabbed - ground.normal * std::max(0.0, ground.heightOf(grabbed) - ground.distance / 2);
  const Vec3 goal = pointWithin(camera, slidingPlane(solid, handle), camera.project(handle) + shift,
                                nearest * handle.z(), farthest * handle.z());
  Vec3 foot = start.to + goal - handle;
  foot.z() = std::max(foot.z(), nearest * start.from.z());

  Pose result = pose;
  result.by = camera.project(foot) - camera.project(start.from);
  result.by = camera.project(place(camera, solid, result).to) - camera.project(start.from);
  return result;
}

}  // namespace restage
