#include "geometry/mount.h"

#include <Eigen/Geometry>

#include "geometry/robust.h"
#include "geometry/surfaces.h"

namespace restage {
namespace {

/// Points of the object's visible surface.
std::vector<Vec3> surfaceOf(const Space& space, const Mask& matte) {
  const Solid solid = fitSolid(space, matte);
  const cv::Mat1b inside =
      coverageAt({matte.origin - solid.bounds.tl(), matte.pixels}, solid.bounds.size(), solid.relief.size());
  const Camera camera =
      Camera{solid.bounds.size(), space.camera.focal, space.camera.centre - cv::Point2d(solid.bounds.tl())}
          .resizedTo(inside.size());
  std::vector<cv::Point> samples;
  cv::findNonZero(inside, samples);
  std::vector<Vec3> points{solid.box.center};
  for (const cv::Point& sample : samples) points.emplace_back(camera.ray(sample) * solid.relief(sample));
  return points;
}

/// The upright plane that most of the object is seen against; without one, a wall that faces the camera.
Plane wallBehind(const Space& space, const Mask& matte, const Vec3& middle) {
  const cv::Mat1b hidden = coverageAt(matte, space.camera.size, space.depth.size()) > 0;
  const Surfaces surfaces = surfacesBehind(space, hidden, space.floor);
  const Vec3 up = space.level();
  Vec3 normal = levelAxes(up).col(2), point = middle;
  int most = 0;
  for (int label = 0; const Plane& plane : surfaces.planes) {
    const int count = cv::countNonZero(hidden & (surfaces.labels == label++));
    const std::optional<Vec3> met = plane.hit(middle);
    if (count <= most || std::abs(plane.normal.dot(up)) > 0.6 || !met) continue;
    most = count;
    normal = (plane.normal - up * plane.normal.dot(up)).normalized();
    point = *met;
  }
  return {normal, -normal.dot(point)};
}

}  // namespace

Box mountedBox(const Space& space, const Mask& matte, Mount mount) {
  std::vector<Vec3> points = surfaceOf(space, matte);
  const Vec3 up = space.level();
  const Vec3 top = std::ranges::max(points, {}, [&](const Vec3& point) { return up.dot(point); });
  const Plane plane =
      mount == Mount::wall ? wallBehind(space, matte, points.front()) : Plane{-up, up.dot(top)};
  if (plane.distance < 0.03 * points.front().norm())
    throw Error(mount == Mount::wall ? "The wall behind the object is seen edge on"
                                     : "The object is not above the camera, so no ceiling can hold it");
  if (mount == Mount::wall) {
    // The shape of a standing thing is a poor guess for a picture, so it takes the wall's, and its measured
    // distance.
    std::vector<double> shares;
    const Camera camera = space.depthCamera();
    for (Vec3& point : points) {
      point = plane.hit(point).value_or(point);
      shares.push_back(sampled(space.depth, camera.project(point)) / point.z());
    }
    const double share = std::min(1.0, quantile(shares, 0.5));
    for (Vec3& point : points) point *= share < 0.94 ? share : 1;
  }
  const Vec3 right = mount == Mount::wall ? Vec3(up.cross(plane.normal)) : Vec3(levelAxes(up).col(0));
  const Eigen::Matrix3d axes =
      (Eigen::Matrix3d() << right, plane.normal, right.cross(plane.normal)).finished();
  Eigen::AlignedBox3d bounds;
  for (const Vec3& point : points) bounds.extend(axes.transpose() * point);
  bounds.min().y() = -plane.distance;
  bounds.max().y() = std::max(bounds.max().y(), 0.02 * bounds.sizes().norm() - plane.distance);
  return {axes * bounds.center(), bounds.sizes(), axes};
}

}  // namespace restage
