#include "scene/viewpoint.h"

#include <algorithm>
#include <numbers>

#include "scene/placement.h"

namespace restage {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr double mostDolly = 0.85;
constexpr double leastDolly = -3;
constexpr double steepest = 89;  // degrees that the camera may look up or down
constexpr double lowest = 0.1;   // of its height in the photo

/// The floor's normal. A camera that looks along it has no horizon to orbit in, and turns about its own up.
Vec3 upOf(const Space& space) {
  const Vec3 up = space.level();
  return std::abs(up.z()) < std::sin(80 * degree) ? up : Vec3(-Vec3::UnitY());
}

Eigen::Isometry3d photoFromView(const Space& space, const CameraMove& move, const Vec3& pivot) {
  const Vec3 up = upOf(space);
  const Vec3 left = up.cross(Vec3::UnitZ()).normalized();
  const Vec3 seen = (1 - move.dolly) * pivot.z() * space.camera.ray(space.camera.project(pivot) + move.pan);
  return Eigen::Translation3d(pivot) * Eigen::AngleAxisd(move.yaw * degree, up) *
         Eigen::AngleAxisd(move.pitch * degree, left) * Eigen::Translation3d(-seen);
}

/// `move` with only `share` of those parts that change the camera's height.
CameraMove lessened(CameraMove move, double share) {
  move.pitch *= share;
  move.dolly *= share;
  move.pan *= share;
  return move;
}

}  // namespace

Vec3 pivotOf(const Space& space, const cv::Point2d& around) {
  const cv::Size& size = space.camera.size;
  const Vec3 ray = space.camera.ray(
      {std::clamp(around.x, 0.0, size.width - 1.0), std::clamp(around.y, 0.0, size.height - 1.0)});
  // A median, so that a pivot by an edge lies on one of the two surfaces and not between them.
  const cv::Point at(space.depthCamera().project(ray));
  const cv::Mat1f near = space.depth(grown({at, cv::Size(1, 1)}, 2) & frameOf(space.depth.size()));
  std::vector<float> depths(near.begin(), near.end());
  const auto middle = depths.begin() + std::ssize(depths) / 2;
  std::ranges::nth_element(depths, middle);
  return ray * *middle;
}

CameraMove heldBack(const Space& space, const CameraMove& move) {
  const Vec3 pivot = pivotOf(space, move.around);
  CameraMove held = move;
  const double lookingDown = std::asin(-upOf(space).z()) / degree;
  held.pitch = std::clamp(move.pitch, -steepest - lookingDown, steepest - lookingDown);
  held.dolly = std::clamp(move.dolly, leastDolly, mostDolly);
  const auto clearsFloor = [&](double share) {
    const Vec3 eye = photoFromView(space, lessened(held, share), pivot).translation();
    return space.floor->heightOf(eye) >= lowest * space.floor->distance;
  };
  if (!space.floor || clearsFloor(1)) return held;
  double share = 0;
  for (int halving = 1; halving <= 24; ++halving) {
    if (const double more = share + std::exp2(-halving); clearsFloor(more)) share = more;
  }
  return lessened(held, share);
}

Eigen::Isometry3d viewFromPhoto(const Space& space, const CameraMove& move) {
  return viewFromPhoto(space, move, pivotOf(space, move.around));
}

Eigen::Isometry3d viewFromPhoto(const Space& space, const CameraMove& move, const Vec3& pivot) {
  if (move.still()) return Eigen::Isometry3d::Identity();
  return photoFromView(space, heldBack(space, move), pivot).inverse();
}

Pose pulledInView(const Camera& camera, const Solid& solid, const Pose& pose,
                  const Eigen::Isometry3d& viewFromPhoto, const Vec3& grabbed, const cv::Point2d& shift) {
  constexpr double farthest = 12;  // times the distance at which it was grabbed
  const Eigen::Isometry3d photoFrom = viewFromPhoto.inverse();
  const Vec3 eye = photoFrom.translation();
  const Vec3 normal = solid.support ? solid.support->normal : Vec3(-Vec3::UnitZ());
  Vec3 handle = photoFrom * grabbed;
  // The handle must lie well below both cameras.
  if (solid.support) {
    const double height = std::min(solid.support->distance, solid.support->heightOf(eye));
    handle -= normal * std::max(0.0, solid.support->heightOf(handle) - height / 2);
  }
  const Vec3 seen = viewFromPhoto * handle;
  const double drop = normal.dot(eye - handle);
  if (shift == cv::Point2d() || drop <= 0 || seen.z() <= 0 || handle.z() <= 0) return pose;
  const Vec3 ray = photoFrom.linear() * camera.ray(camera.project(seen) + shift);
  Vec3 goal = eye + ray * drop / std::max(-normal.dot(ray), drop / (farthest * seen.z()));
  goal -= normal * normal.dot(goal - handle);
  goal.z() = std::max(goal.z(), handle.z() / farthest);
  return pulled(camera, solid, pose, handle, camera.project(goal) - camera.project(handle));
}

}  // namespace restage
