#include "geometry/solid.h"

#include <Eigen/Geometry>
#include <algorithm>

namespace restage {

Solid fitSolid(const Space& space, const Mask& matte) {
  const Camera& camera = space.camera;
  Solid solid;
  solid.bounds = matte.bounds();
  const cv::Rect& area = solid.bounds;
  const Vec3 ray = camera.ray({area.x + area.width / 2.0, area.y + area.height - 0.5});
  const std::optional<Vec3> contact = space.floor ? space.floor->hit(ray) : std::nullopt;
  if (contact) solid.support = space.floor;
  const Vec3 front = contact.value_or(ray * cv::mean(space.depth)[0]);
  const Vec3 up = solid.support.value_or(Plane{}).normal;
  const Vec3 right = (Vec3::UnitX() - up * up.x()).normalized();
  solid.box.axes << right, up, right.cross(up);
  solid.box.size = Vec3(area.width, area.height, area.width / 2.0) * front.z() / camera.focal;
  solid.box.center = front + solid.box.axes * Vec3(0, solid.box.size.y(), -solid.box.size.z()) / 2;
  solid.relief = cv::Mat1f(fitted(area.size(), 256), static_cast<float>(front.z()));
  return solid;
}

}  // namespace restage
