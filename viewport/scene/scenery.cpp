#include "viewport/scene/scenery.h"

#include <Eigen/Geometry>
#include <QObject>

#include "document/posing.h"
#include "geometry/layout_image.h"

namespace restage {
namespace {

constexpr double tilesPerCameraHeight = 5;
constexpr int circleSteps = 64;

void addCamera(Sketch& sketch, const Camera& camera, double length) {
  const double right = camera.size.width, bottom = camera.size.height;
  Sketch::Wire rim{{}, inks::plain, 1};
  for (const cv::Point2d& pixel : {cv::Point2d(0, 0), {right, 0}, {right, bottom}, {0, bottom}, {0, 0}}) {
    rim.points.emplace_back(length * camera.ray(pixel));
    sketch.wires.push_back({{Vec3::Zero(), rim.points.back()}, inks::plain, 1});
  }
  sketch.wires.push_back(std::move(rim));
  sketch.labels.push_back({Vec3::Zero(), QObject::tr("Camera")});
}

}  // namespace

std::optional<Plane> groundOf(const Composition& composition, const Preview& preview) {
  const std::optional<Plane>& floor = preview.space()->floor;
  const Solid* solid = composition.current() ? preview.solid(composition.current()->id) : nullptr;
  return solid && solid->support ? solid->support : floor;
}

double tileOf(const Plane& ground) {
  const double wanted = ground.distance / tilesPerCameraHeight;
  const double decade = std::pow(10, std::floor(std::log10(wanted)));
  const double digits = wanted / decade;
  return decade * (digits < 1.6 ? 1 : digits < 3.5 ? 2.5 : digits < 7 ? 5 : 10);
}

std::optional<Vec3> middleOf(const Camera& camera, const Plane& ground) {
  for (const double down : {0.72, 0.85, 0.95}) {
    const std::optional<Vec3> met = ground.hit(camera.ray({camera.middle().x, down * camera.size.height}));
    if (met && met->z() < 30 * ground.distance) return met;
  }
  return std::nullopt;
}

Sketch::Floor floorOf(const Plane& ground, const std::shared_ptr<const Space>& space,
                      std::span<const Box> boxes) {
  const Camera& camera = space->camera;
  const Vec3 focus = middleOf(camera, ground).value_or(ground.below(Vec3::UnitZ() * 5 * ground.distance));
  double reach = std::max(focus.norm(), 1.5 * focus.z() * camera.size.width / camera.focal);
  for (const Box& box : boxes)
    reach = std::max(reach, 1.4 * ((ground.below(box.center) - focus).norm() + box.size.norm()));
  return {ground, focus, reach, tileOf(ground), space, {}};
}

Sketch sceneOf(const Composition& composition, const Preview& preview) {
  Sketch sketch{.eye = preview.eye(), .alone = !preview.pictured()};
  std::vector<Box> homes;
  std::vector<QPainterPath> vacated;
  for (const Object& object : composition.objects) {
    if (!object.copy && !object.atHome()) vacated.push_back(preview.shape(object.id).outline);
    const std::optional<Box> box = preview.box(object.id);
    if (!box) continue;
    homes.push_back(preview.solid(object.id)->box);
    sketch.blocks.push_back({facing(*box, object.front), composition.selected(object.id)});
    if (sketch.alone && object.id != (composition.current() ? composition.current()->id : 0))
      sketch.labels.push_back({topOf(*box), object.name});
  }
  const std::optional<Plane> ground =
      sketch.alone && preview.space()->floor ? preview.space()->floor : groundOf(composition, preview);
  if (ground) {
    sketch.floor = floorOf(*ground, preview.space(), homes);
    if (sketch.alone) sketch.floor->behind = nullptr;
    sketch.floor->vacated = std::move(vacated);
  }
  if (sketch.alone && ground && sketch.eye.position().norm() > ground->distance)
    addCamera(sketch, preview.space()->camera, ground->distance / 6);
  return sketch;
}

std::vector<Vec3> circleOf(const Vec3& centre, const Vec3& axis, const Vec3& arm) {
  std::vector<Vec3> points;
  for (int step = 0; step <= circleSteps; ++step)
    points.emplace_back(centre + Eigen::AngleAxisd(2 * CV_PI * step / circleSteps, axis) * arm);
  return points;
}

QString lengthText(double metres) {
  return std::abs(metres) < 1
             ? QObject::tr("%L1 cm").arg(100 * metres, 0, 'f', std::abs(metres) < 0.1 ? 1 : 0)
             : QObject::tr("%L1 m").arg(metres, 0, 'f', 2);
}

}  // namespace restage
