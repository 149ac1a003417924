#include "scene/viewpoint.h"

#include <algorithm>
#include <numbers>

namespace restage {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr double mostDolly = 0.85;
constexpr double leastDolly = -3;
constexpr double steepest = 89;  // degrees that the camera may look up or down
constexpr double lowest = 0.1;   // of its height in the photo

/// The floor's normal. A camera that looks along it has no horizon to orbit in, and turns about its own up.
Vec3 upOf(const Space& space) {
  const Vec3 up = space.floor ? space.floor->normal : space.up;
  return std::abs(up.z()) < std::sin(80 * degree) ? up : Vec3(-Vec3::UnitY());
}

Eigen::Isometry3d photoFromView(const Space& space, const CameraMove& move) {
  const Vec3 pivot = pivotOf(space, move.around);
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
  CameraMove held = move;
  const double lookingDown = std::asin(-upOf(space).z()) / degree;
  held.pitch = std::clamp(move.pitch, -steepest - lookingDown, steepest - lookingDown);
  held.dolly = std::clamp(move.dolly, leastDolly, mostDolly);
  const auto clearsFloor = [&](double share) {
    const Vec3 eye = photoFromView(space, lessened(held, share)).translation();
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
  if (move.still()) return Eigen::Isometry3d::Identity();
  return photoFromView(space, heldBack(space, move)).inverse();
}

}  // namespace restage
