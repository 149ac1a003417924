#include "document/arrange.h"

#include <algorithm>

#include "document/posing.h"
#include "scene/viewpoint.h"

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

void setPose(Document& document, const QString& name, const Pose& pose) {
  const Object* current = document.composition().current();
  if (!current) return;
  const Pose before = current->pose;
  const auto follow = [&](Object& object) {
    Pose& own = object.pose;
    own.by = pose.by + (own.by - before.by);
    own.scale = std::clamp(pose.scale * (own.scale / before.scale), smallestScale, largestScale);
    own.stretch = pose.stretch.cwiseProduct(own.stretch.cwiseQuotient(before.stretch));
    for (double Pose::* part : {&Pose::turn, &Pose::lift, &Pose::depth, &Pose::tilt, &Pose::roll})
      own.*part = pose.*part + (own.*part - before.*part);
  };
  commitEach(document, name, follow, Document::Merge::withLike);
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
    copy.on = copy.group = 0;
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

void unmarkSelected(Document& document) {
  Composition composition = document.composition();
  composition.forget([&](const Object& object) { return document.composition().selected(object.id); });
  document.commit(Document::tr("Unmark"), std::move(composition));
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
    object.treatment = {.keepsColour = object.treatment.keepsColour,
                        .seeThrough = object.treatment.seeThrough};
    object.on = 0;
  });
}

void reorder(Document& document, int steps) {
  commitEach(document, steps > 0 ? Document::tr("Bring Forward") : Document::tr("Send Backward"),
             [&](Object& object) { object.order += steps; });
}

void turnFront(Document& document) {
  commitEach(document, Document::tr("Set Front"),
             [](Object& object) { object.front = (object.front + 1) % 4; });
}

void setOnTop(Document& document, int base, const Vec3& spot) {
  const Preview& preview = document.preview();
  const Composition& before = document.composition();
  const std::optional<Box> lead = before.current() ? preview.box(before.current()->id) : std::nullopt;
  if (!lead) return;
  // Nothing can stand on what stands on it.
  for (const Object* below = before.find(base); below; below = before.find(below->on)) {
    if (before.selected(below->id)) return;
  }
  const Plane top = planeThrough(spot, preview.box(base)->axes.col(1));
  commitEach(document, Document::tr("Set on Top"), [&](Object& object) {
    const std::optional<Box> box = preview.box(object.id);
    if (!box) return;
    object.pose = standingAt(preview.space()->camera, *preview.solid(object.id), object.pose,
                             top.below(spot + box->foot() - lead->foot()));
    object.on = base;
    object.released = false;
  });
}

void refitBox(Document& document) {
  Composition composition = document.composition();
  if (composition.current()) composition.rebox(std::nullopt);
  document.commit(Document::tr("Refit Box"), std::move(composition));
}

CameraMove aimedCamera(const Document& document) {
  CameraMove move = document.shown().camera;
  if (move != CameraMove()) return move;
  const Object* current = document.shown().current();
  const QRectF home = current ? document.preview().shape(current->id).outline.boundingRect() : QRectF();
  move.around = home.isEmpty() ? document.preview().space()->camera.middle() : toCv(home.center());
  return move;
}

void moveCamera(Document& document, const QString& name, const CameraMove& move, Document::Merge merge) {
  Composition composition = document.composition();
  composition.camera = heldBack(*document.preview().space(), move);
  document.commit(name, std::move(composition), merge);
}

void goHome(Document& document) {
  if (document.lookout()) return document.lookFrom(std::nullopt);
  moveCamera(document, Document::tr("Camera Home"), {});
}

Composition withCorrection(const Document& document, const Correction& correction) {
  Composition composition = document.composition();
  if (correction.length != composition.correction.length) {
    const auto depthOf = [&](const Correction& in) {
      return cv::mean(document.workshop().space(in)->depth)[0];
    };
    const double scale = depthOf(correction) / depthOf(composition.correction);
    for (Object& object : composition.objects) {
      object.pose.lift *= scale;
      object.pose.depth *= scale;
    }
  }
  composition.correction = correction;
  return composition;
}

void selectAll(Document& document) {
  std::vector<int> ids;
  for (const Object& object : document.composition().objects) {
    if (!object.removed) ids.push_back(object.id);
  }
  document.select(std::move(ids));
}

void makeCurrent(Document& document, int id) {
  std::vector<int> ids = document.composition().selection;
  if (std::erase(ids, id) == 0) ids.clear();
  ids.push_back(id);
  document.select(std::move(ids));
}

void toggleSelected(Document& document, int id) {
  const Composition& composition = document.composition();
  const int group = composition.find(id)->group;
  std::vector<int> ids = composition.selection;
  if (std::erase_if(ids, [&](int other) {
        return other == id || (group != 0 && composition.find(other)->group == group);
      }) == 0)
    ids.push_back(id);
  document.select(std::move(ids));
}

}  // namespace restage
