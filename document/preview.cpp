#include "document/preview.h"

#include <algorithm>
#include <ranges>

#include "document/workshop.h"
#include "scene/placement.h"

namespace restage {
namespace {

/// The item as which a stage prepared for `edit` knows `object`. After a refinement that has the previous
/// matte, which keeps the object at its pose until the next stage is ready.
const Item* knownItem(const Edit& edit, const Object& object, const Shape& shape) {
  if (!shape.matte) return nullptr;
  auto same = std::ranges::find(edit.items, shape.matte, &Item::matte);
  if (same == edit.items.end()) same = std::ranges::find(edit.items, object.id, &Item::id);
  return same == edit.items.end() ? nullptr : &*same;
}

QRectF boundsOf(const Marking& marking) {
  QPolygonF points;
  for (const cv::Point2d& point : marking.prompt.inside) points << toQt(point);
  if (const auto& rect = marking.prompt.rect) points << toQt(rect->tl()) << toQt(rect->br());
  for (const Stroke& stroke : marking.strokes) {
    for (const cv::Point2d& point : stroke.points) points << toQt(point);
  }
  return points.boundingRect().adjusted(-0.5, -0.5, 0.5, 0.5);
}

}  // namespace

Preview::Preview(const Composition& composition, const Workshop& workshop,
                 const std::optional<CameraMove>& lookout)
    : space_(workshop.space(composition.correction)) {
  const std::optional<Staged>& newest = workshop.staged();
  for (const Object& object : composition.objects) {
    const Shape& known = workshop.shapes().of(object);
    const std::optional<PinnedBox> pinned = object.box ? object.box : workshop.shapes().fittedBox(object);
    entries_[object.id] = {object, known, pinned ? std::optional(pinned->in(*space_)) : std::nullopt,
                           std::nullopt};
    if (!newest) continue;
    if (const Item* prepared = knownItem(newest->edit, object, known)) {
      Item& drawn = edit_.items.emplace_back(object.item(prepared->matte, *space_));
      drawn.box = prepared->box;
      if (const Solid* whole = newest->stage.wholeSolid(drawn);
          whole && !object.box && workshop.stagedIn(space_))
        entries_[object.id].solid = *whole;
    }
  }
  if (newest && newest->stage.orbits() && !composition.camera.still()) edit_.camera = composition.camera;
  pictureEye_ = edit_.camera.still() ? Eye(*space_, composition.camera)
                                     : Eye(space_->camera, newest->stage.viewFromPhoto(edit_.camera));
  eye_ = lookout ? Eye(*space_, *lookout) : pictureEye_;
  pictured_ = !lookout && (composition.camera.still() || !edit_.camera.still());
  if (newest && !composition.repairs.clonings.empty()) edit_.repairs = newest->edit.repairs;
  if (edit_.idle()) return;
  stage_ = newest->stage;
  edit_.regionStrokes = newest->edit.regionStrokes;
  edit_.finishes = composition.finishes();
}

const Solid* Preview::solid(int id) const {
  const auto found = entries_.find(id);
  return found != entries_.end() && found->second.solid ? &*found->second.solid : nullptr;
}

std::optional<Box> Preview::box(int id) const {
  const Entry& entry = entries_.at(id);
  if (!entry.solid || entry.object.removed) return std::nullopt;
  return place(space_->camera, *entry.solid, entry.object.pose).apply(entry.solid->box);
}

std::optional<int> Preview::pickBox(const cv::Point2d& pixel, const std::vector<int>& ignored) const {
  std::optional<int> nearest;
  double least = std::numeric_limits<double>::infinity();
  for (const int id : entries_ | std::views::keys) {
    const std::optional<Box> posed = !std::ranges::contains(ignored, id) ? box(id) : std::nullopt;
    const std::optional<Vec3> met = posed ? eye_.hit(*posed, pixel) : std::nullopt;
    if (!met || eye_.toView(*met).z() >= least) continue;
    least = eye_.toView(*met).z();
    nearest = id;
  }
  return nearest;
}

const QPainterPath& Preview::outline(int id) const {
  const Entry& entry = entries_.at(id);
  if (!entry.outline) {
    const bool inPerspective =
        staged(id) && !entry.object.removed && (entry.object.pose != Pose{} || !edit_.camera.still());
    entry.outline = inPerspective ? pathOf(stage_->outline(*item(id), edit_.camera))
                                  : flatPose(id).map(entry.shape.outline);
  }
  return *entry.outline;
}

QRectF Preview::bounds(int id) const {
  return outline(id).isEmpty() ? flatPose(id).mapRect(homeBounds(id)) : outline(id).boundingRect();
}

cv::Point2d Preview::foot(int id) const {
  if (staged(id)) return stage_->foot(*item(id), edit_.camera);
  const QRectF box = bounds(id);
  return {box.center().x(), box.bottom()};
}

QTransform Preview::flatPose(int id) const {
  if (const std::optional<Box> posed = box(id);
      posed && !edit_.camera.still() && eye_.project(posed->center)) {
    const Vec3& centre = solid(id)->box.center;
    const cv::Point2d from = space_->camera.project(centre), to = *eye_.project(posed->center);
    const double scale = entries_.at(id).object.pose.scale * centre.z() / eye_.toView(posed->center).z();
    return QTransform::fromTranslate(to.x, to.y).scale(scale, scale).translate(-from.x, -from.y);
  }
  const Pose& pose = entries_.at(id).object.pose;
  const QRectF home = homeBounds(id);
  const QPointF pivot(home.center().x(), home.bottom());
  return QTransform::fromTranslate(pivot.x() + pose.by.x, pivot.y() + pose.by.y)
      .scale(pose.scale, pose.scale)
      .translate(-pivot.x(), -pivot.y());
}

std::optional<int> Preview::pick(const cv::Point2d& pixel) const {
  for (const auto& [id, entry] : entries_ | std::views::reverse) {
    if (!staged(id) && !entry.object.removed && outline(id).contains(toQt(pixel))) return id;
  }
  return stage_ ? stage_->pick(edit_, pixel) : std::nullopt;
}

std::optional<int> Preview::vacated(const cv::Point2d& pixel) const {
  for (const auto& [id, entry] : entries_) {
    if (!entry.object.copy && !entry.object.atHome() && entry.shape.outline.contains(toQt(pixel))) return id;
  }
  return std::nullopt;
}

Pose Preview::dragged(const Object& object, const cv::Point2d& from, const cv::Point2d& to) const {
  if (from == to) return object.pose;
  if (const Item* known = item(object.id)) {
    Item grabbed = *known;
    grabbed.pose = object.pose;
    return stage_->dragged(grabbed, from, to, edit_.camera);
  }
  Pose pose = object.pose;
  pose.by += to - from;
  return pose;
}

const Item* Preview::item(int id) const {
  const auto found = std::ranges::find(edit_.items, id, &Item::id);
  return found == edit_.items.end() ? nullptr : &*found;
}

QRectF Preview::homeBounds(int id) const {
  const Entry& entry = entries_.at(id);
  return entry.shape.outline.isEmpty() ? boundsOf(*entry.object.marking) : entry.shape.outline.boundingRect();
}

}  // namespace restage
