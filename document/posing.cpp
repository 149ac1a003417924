#include "document/posing.h"

#include <set>

#include "scene/placement.h"

namespace restage {
namespace {

/// Where the foot is at `pose`, leaving out the little that a tilt raises it.
Vec3 footAt(const Camera& camera, const Solid& solid, Pose pose) {
  pose.tilt = pose.roll = 0;
  return place(camera, solid, pose).to;
}

class Riders {
 public:
  Riders(const Composition& before, Composition& after, const Preview& preview)
      : before_(before), after_(after), preview_(preview), camera_(preview.space()->camera) {}

  /// Settles what `rider` stands on first.
  void settle(Object& rider) {
    if (rider.on == 0 || !settled_.insert(rider.id).second) return;
    const Object* was = before_.find(rider.id);
    const Object* baseWas = before_.find(rider.on);
    const Solid* solid = preview_.solid(rider.id);
    const Solid* under = preview_.solid(rider.on);
    if (!was || was->on != rider.on || !baseWas || !solid || !under) return;
    Object* base = after_.find(rider.on);
    if (base) settle(*base);

    const Placement then = place(camera_, *under, baseWas->pose);
    const Vec3 foot = footAt(camera_, *solid, rider.pose);
    if (base && !base->removed && base->pose != baseWas->pose) {
      const Vec3 spot = then.undo(footAt(camera_, *solid, was->pose));
      rider.pose.turn = wrappedDegrees(was->pose.turn + base->pose.turn - baseWas->pose.turn);
      rider.pose = standingAt(camera_, *solid, rider.pose, place(camera_, *under, base->pose).apply(spot));
    } else if (std::abs(rider.pose.lift - was->pose.lift) > 1e-9) {
      rider.on = 0;
    } else if (const Box box = then.apply(under->box); !base || base->removed || !overTop(box, foot)) {
      rider.on = 0;
      const double drop = solid->box.axes.col(1).dot(foot - box.foot());
      // Supports that were fitted one by one differ a little even where they are one floor.
      rider.pose.lift = std::abs(rider.pose.lift - drop) < 0.2 * drop ? 0 : rider.pose.lift - drop;
    }
  }

 private:
  const Composition& before_;
  Composition& after_;
  const Preview& preview_;
  Camera camera_;
  std::set<int> settled_;
};

/// `before`, in which what the photo shows on top of an object that now moves has been set on it, as in
/// `after`.
Composition withNaturalRiders(Composition before, Composition& after, const Preview& preview) {
  const auto standsOn = [&](const Object& rider, const Object& base) {
    const Solid *solid = preview.solid(rider.id), *under = preview.solid(base.id);
    if (!solid || !under || !solid->support || base.copy || base.removed || base.pose != Pose{}) return false;
    const Vec3 foot = solid->box.foot();
    const double height = under->box.axes.col(1).dot(foot - under->box.foot()) / under->box.size.y();
    return overTop(under->box, foot) && height > 0.4 && height < 1.3 &&
           solid->box.size.norm() < 1.5 * under->box.size.norm() &&
           height * under->box.size.y() > 0.1 * solid->box.size.y();
  };
  for (bool more = true; std::exchange(more, false);) {
    for (Object& rider : before.objects) {
      Object* now = after.find(rider.id);
      if (!now || now->on != 0 || now->released || now->copy || now->removed || rider.pose != Pose{})
        continue;
      const auto base = std::ranges::find_if(before.objects, [&](const Object& other) {
        const Object* moved = after.find(other.id);
        return moved && moved != now && (moved->pose != other.pose || other.on != 0) &&
               other.on != rider.id && standsOn(rider, other);
      });
      if (base == before.objects.end()) continue;
      rider.on = now->on = base->id;
      more = true;
    }
  }
  return before;
}

}  // namespace

Pose slid(const Camera& camera, const Solid& solid, Pose pose, const Vec3& offset) {
  if (offset.isZero()) return pose;
  const Vec3 home = solid.box.foot();
  const Vec3 normal = solid.support ? solid.support->normal : Vec3(Vec3::UnitZ());
  const auto footOf = [&] { return place(camera, solid, {pose.by, pose.scale}).to; };
  const Vec3 from = footOf();
  Vec3 way = offset - normal * normal.dot(offset);
  // Behind the camera there is no pixel to name the place by.
  if (const double least = from.z() / 20; from.z() + way.z() < least) way *= (least - from.z()) / way.z();
  pose.by = camera.project(from + way) - camera.project(home);
  pose.by = camera.project(footOf()) - camera.project(home);
  return pose;
}

Pose standingAt(const Camera& camera, const Solid& solid, Pose pose, const Vec3& point) {
  const Vec3 home = solid.box.foot();
  pose.by = {};
  pose.lift = pose.depth = 0;
  if (solid.support) {
    pose = slid(camera, solid, pose, point - home);
    pose.lift = solid.support->heightOf(point);
  } else if (point.z() > 0) {
    pose.by = camera.project(point) - camera.project(home);
    pose.depth = point.z() - home.z();
  }
  return pose;
}

Vec3 pullOf(const Eye& eye, const Box& box, bool standing, const Vec3& grabbed, const cv::Point2d& shift) {
  Solid seen{std::nullopt, eye.toView(box), {}, {}};
  if (standing) seen.support = planeThrough(seen.box.foot(), seen.box.axes.col(1));
  if (seen.box.foot().z() <= 0 || shift == cv::Point2d()) return Vec3::Zero();
  const Placement moved =
      place(eye.camera(), seen, pulled(eye.camera(), seen, {}, eye.toView(grabbed), shift));
  return eye.fromView(moved.to - moved.from);
}

double wrappedDegrees(double degrees) {
  return std::remainder(degrees, 360);
}

Vec3 topOf(const Box& box) {
  return 2 * box.center - box.foot();
}

bool overTop(const Box& box, const Vec3& point) {
  const Vec3 local = box.axes.transpose() * (point - box.center);
  return std::abs(local.x()) <= box.size.x() / 2 && std::abs(local.z()) <= box.size.z() / 2;
}

Composition withRiders(const Composition& before, Composition after, const Preview& preview) {
  if (before.correction != after.correction) return after;
  const Composition mounted = withNaturalRiders(before, after, preview);
  Riders riders(mounted, after, preview);
  for (Object& object : after.objects) riders.settle(object);
  return after;
}

}  // namespace restage
