#include "document/arrange.h"

#include <algorithm>

namespace restage {
namespace {

/// How far a copy stands from its original, as a share of its width.
constexpr double copyOffset = 0.6;

template <class Change>
void commitEach(Document& document, const QString& name, Change change,
                Document::Merge merge = Document::Merge::never) {
  Composition composition = document.composition();
  composition.changeSelected(change);
  document.commit(name, std::move(composition), merge);
}

bool coversNothing(const Document& document, const Object& object) {
  return document.preview().shape(object.id).blank() ||
         (object.marking->clicked() && document.workshop().perception().selectorFailed());
}

}  // namespace

void nudge(Document& document, const cv::Point2d& pixels) {
  commitEach(
      document, Document::tr("Nudge"), [&](Object& object) { object.pose.by += pixels; },
      Document::Merge::withLike);
}

void setPose(Document& document, const Pose& pose) {
  const Object* current = document.composition().current();
  if (!current) return;
  const Pose before = current->pose;
  const auto follow = [&](Object& object) {
    object.pose = {pose.by + (object.pose.by - before.by),
                   std::clamp(pose.scale * (object.pose.scale / before.scale), smallestScale, largestScale)};
  };
  commitEach(document, pose.scale == before.scale ? Document::tr("Set Position") : Document::tr("Set Size"),
             follow, Document::Merge::withLike);
}

void duplicate(Document& document) {
  Composition composition = document.composition();
  for (const int id : std::exchange(composition.selection, {})) {
    Object copy = *composition.find(id);
    const QRectF bounds = document.preview().bounds(id);
    const double towardsMiddle = bounds.center().x() < document.photo().size().width / 2.0 ? 1 : -1;
    copy.pose.by.x += towardsMiddle * std::ceil(copyOffset * bounds.width());
    if (!copy.copy) copy.name = Document::tr("%1 copy").arg(copy.name);
    copy.copy = true;
    copy.removed = false;
    composition.add(std::move(copy));
  }
  document.commit(Document::tr("Duplicate"), std::move(composition));
}

void removeSelected(Document& document) {
  const Composition& before = document.composition();
  Composition composition = before;
  composition.changeSelected([](Object& object) { object.removed = true; });
  composition.forget([&](const Object& object) {
    return before.selected(object.id) && (object.copy || coversNothing(document, object));
  });
  composition.selection.clear();
  document.commit(Document::tr("Remove"), std::move(composition));
}

void setRemoved(Document& document, int id, bool removed) {
  Composition composition = document.composition();
  composition.find(id)->removed = removed;
  document.commit(removed ? Document::tr("Remove") : Document::tr("Restore"), std::move(composition));
}

void putBack(Document& document) {
  commitEach(document, Document::tr("Put Back"), [](Object& object) {
    object.pose = {};
    object.removed = false;
    object.order = 0;
  });
}

void reorder(Document& document, int steps) {
  commitEach(document, steps > 0 ? Document::tr("Bring Forward") : Document::tr("Send Backward"),
             [&](Object& object) { object.order += steps; });
}

void selectAll(Document& document) {
  std::vector<int> ids;
  for (const Object& object : document.composition().objects) {
    if (!object.removed) ids.push_back(object.id);
  }
  document.select(std::move(ids));
}

void toggleSelected(Document& document, int id) {
  std::vector<int> ids = document.composition().selection;
  if (std::erase(ids, id) == 0) ids.push_back(id);
  document.select(std::move(ids));
}

}  // namespace restage
