#include "document/preview.h"

#include <algorithm>
#include <ranges>

#include "document/workshop.h"

namespace restage {
namespace {

/// The matte under which a stage prepared for `edit` knows `object`. After a refinement that is the previous
/// one, which keeps the object at its pose until the next stage is ready.
std::shared_ptr<const Mask> knownMatte(const Edit& edit, const Object& object, const Shape& shape) {
  if (!shape.matte || std::ranges::count(edit.items, shape.matte, &Item::matte) > 0) return shape.matte;
  const auto same = std::ranges::find(edit.items, object.id, &Item::id);
  return same == edit.items.end() ? nullptr : same->matte;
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

Preview::Preview(const Composition& composition, const Workshop& workshop) {
  const std::optional<Staged>& newest = workshop.staged();
  for (const Object& object : composition.objects) {
    const Shape& known = workshop.shapes().of(object);
    entries_[object.id] = {object, known, std::nullopt};
    if (!newest) continue;
    if (auto matte = knownMatte(newest->edit, object, known))
      edit_.items.push_back(object.item(std::move(matte)));
  }
  if (edit_.items.empty()) return;
  stage_ = newest->stage;
  edit_.regionStrokes = newest->edit.regionStrokes;
}

const QPainterPath& Preview::outline(int id) const {
  const Entry& entry = entries_.at(id);
  if (!entry.outline) {
    const bool inPerspective = staged(id) && entry.object.pose != Pose{} && !entry.object.removed;
    entry.outline =
        inPerspective ? pathOf(stage_->outline(*item(id))) : flatPose(id).map(entry.shape.outline);
  }
  return *entry.outline;
}

QRectF Preview::bounds(int id) const {
  return outline(id).isEmpty() ? flatPose(id).mapRect(homeBounds(id)) : outline(id).boundingRect();
}

cv::Point2d Preview::foot(int id) const {
  if (staged(id)) return stage_->foot(*item(id));
  const QRectF box = bounds(id);
  return {box.center().x(), box.bottom()};
}

QTransform Preview::flatPose(int id) const {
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
  if (const Item* known = item(object.id)) return stage_->dragged(object.item(known->matte), from, to);
  return {object.pose.by + to - from, object.pose.scale};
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
