#include "document/pinned_box.h"

#include <Eigen/Geometry>
#include <algorithm>

#include "document/eye.h"

namespace restage {
namespace {

/// A horizon that is dragged down to a box takes it no farther off than so many times its distance.
constexpr double greatestRetreat = 30;

double cameraHeight(const Space& space) {
  return space.floor ? space.floor->distance + space.raise.value_or(0) : 0;
}

Plane bottomOf(const Box& box) {
  return planeThrough(box.foot(), box.axes.col(1));
}

}  // namespace

PinnedBox::PinnedBox(const Box& box, const Space& space, bool standing)
    : box_(box),
      standing_(standing),
      focal_(space.camera.focal),
      up_(space.level()),
      height_(cameraHeight(space)) {}

Solid PinnedBox::in(const Space& space) const {
  Box box = box_;
  if (*this != PinnedBox(box_, space, standing_)) {
    const double scale = height_ > 0 && space.floor ? cameraHeight(space) / height_ : 1;
    const double zoom = space.camera.focal / focal_;
    const Vec3 foot = box_.foot();
    const Vec3 ray(foot.x() / foot.z() / zoom, foot.y() / foot.z() / zoom, 1);
    box.axes = Eigen::Quaterniond::FromTwoVectors(up_, space.level()) * box_.axes;
    const Plane bottom{box.axes.col(1), scale * bottomOf(box_).distance};
    const double usual = scale * zoom * foot.z();
    const std::optional<Vec3> met = standing_ && bottom.distance > 0 ? bottom.hit(ray) : std::nullopt;
    const double depth = met ? std::min(met->z(), greatestRetreat * usual) : usual;
    box.size *= depth / (zoom * foot.z());
    box.center = depth * ray + box.axes.col(1) * (box.size.y() / 2);
  }
  const Plane bottom = bottomOf(box);
  return {standing_ && bottom.distance > 0 ? std::optional(bottom) : std::nullopt, box, {}, {}};
}

}  // namespace restage
