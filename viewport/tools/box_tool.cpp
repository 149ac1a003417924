#include "viewport/tools/box_tool.h"

#include "document/arrange.h"
#include "document/posing.h"
#include "geometry/layout_image.h"
#include "viewport/overlay.h"
#include "viewport/scene/scenery.h"
#include "viewport/tools/box_drags.h"
#include "viewport/tools/transform.h"

namespace restage {

std::unique_ptr<Gesture> BoxTool::press(const Pointer& pointer) {
  if (options_.stacking) {
    const auto spot = spotAt(pointer);
    options_.stacking = false;
    if (spot) setOnTop(document_, spot->first, spot->second);
    return nullptr;
  }
  const bool plain = pointer.button == Qt::LeftButton && !pointer.holds(Qt::AltModifier) && !pointer.eraser;
  const std::vector<Handle> all = handles(pointer.unit);
  if (const Handle* handle = handleAt(all, scene().eye(), pointer); plain && handle) {
    return clickOrDrag(
        pointer, [] {},
        [this, pointer, grabbed = *handle] {
          return scene().box(document_.composition().current()->id)
                     ? startHandle(document_, scene(), options_, grabbed, pointer)
                     : nullptr;
        });
  }
  const std::optional<int> id = plain ? objectAt(pointer) : std::nullopt;
  if (!id)
    return document_.preview().pictured() && !options_.fitting ? select_.pressBesideHandles(pointer)
                                                               : nullptr;

  const auto click = [this, pointer, id] {
    const bool several = pointer.holds(Qt::ShiftModifier) || pointer.holds(Qt::ControlModifier);
    several ? toggleSelected(document_, *id) : document_.select({*id});
  };
  return clickOrDrag(pointer, click, [this, pointer, id] {
    makeCurrent(document_, *id);
    return scene().box(*id) ? startSlide(document_, scene(), options_, pointer) : nullptr;
  });
}

QString BoxTool::hint() const {
  if (options_.stacking) return QObject::tr("Click the box to set it on  ·  Esc cancels");
  if (options_.fitting)
    return QObject::tr("Drag the handles until the box holds the object  ·  Nothing in the picture moves");
  if (!document_.composition().current()) {
    return document_.preview().pictured()
               ? QObject::tr("Click an object for its box, or use Find Objects  ·  Middle-drag orbits")
               : QObject::tr("Click a box  ·  Middle-drag orbits  ·  Home returns to the photo");
  }
  return QObject::tr(
      "Drag to slide  ·  The ring turns  ·  The arrow lifts  ·  Corners scale  ·  Dots resize  ·  Shift "
      "snaps or locks an "
      "axis  ·  Ctrl-click selects several");
}

Qt::CursorShape BoxTool::cursor(const Pointer& pointer) const {
  if (options_.stacking) return spotAt(pointer) ? Qt::PointingHandCursor : Qt::ForbiddenCursor;
  if (handleAt(handles(pointer.unit), scene().eye(), pointer)) return Qt::PointingHandCursor;
  if (objectAt(pointer)) return Qt::SizeAllCursor;
  return document_.preview().pictured() && !options_.fitting ? Qt::CrossCursor : Qt::ArrowCursor;
}

void BoxTool::draw(Overlay& overlay, const std::optional<Pointer>& pointer) const {
  const Object* current = document_.shown().current();
  if (!current) return;
  if (options_.fitting) {
    overlay.outline(document_.preview().shape(current->id).outline);
  } else if (!document_.preview().solid(current->id)) {
    select_.draw(overlay, pointer);
  }
}

std::optional<Sketch> BoxTool::sketch(const std::optional<Pointer>& pointer, double unit) const {
  const Preview shown = scene();
  Sketch sketch = sceneOf(composition(), shown);
  if (options_.stacking) {
    if (const auto spot = pointer ? spotAt(*pointer) : std::nullopt) {
      const Quad top = cornersOf(*shown.box(spot->first), Face::top);
      sketch.wires.push_back({{top[0], top[1], top[2], top[3], top[0]}, inks::turning, 2.5});
      sketch.knobs.push_back({spot->second, Sketch::Knob::Form::cross, inks::turning});
    }
  } else if (!document_.onTrial()) {
    const std::vector<Handle> all = handles(unit);
    const Handle* lit = pointer ? handleAt(all, shown.eye(), *pointer) : nullptr;
    for (const Handle& handle : all) addTo(sketch, handle, &handle == lit);
  }
  return sketch;
}

std::vector<Handle> BoxTool::handles(double unit) const {
  const Composition objects = composition();
  const Preview shown = scene();
  const Object* current = objects.current();
  if (!current || current->id != document_.shown().current()->id || !shown.box(current->id)) return {};
  return handlesOf(*current, shown, unit, options_);
}

Composition BoxTool::composition() const {
  return options_.fitting ? document_.shown().asPhotographed() : document_.shown();
}

Preview BoxTool::scene() const {
  return options_.fitting ? Preview(composition(), document_.workshop(), std::nullopt) : document_.preview();
}

std::optional<int> BoxTool::objectAt(const Pointer& pointer) const {
  const Preview shown = scene();
  // By its own pixels first, since a small thing may stand within a large one's box.
  const std::optional<int> id = shown.pictured() ? shown.pick(pointer.at) : std::nullopt;
  return id && shown.box(*id) ? id : shown.pickBox(pointer.at);
}

std::optional<std::pair<int, Vec3>> BoxTool::spotAt(const Pointer& pointer) const {
  const Preview& preview = document_.preview();
  const std::optional<int> id = preview.pickBox(pointer.at, document_.composition().selection);
  if (!id) return std::nullopt;
  const Box box = *preview.box(*id);
  const std::optional<Vec3> spot = preview.eye().hit(planeThrough(topOf(box), box.axes.col(1)), pointer.at);
  return std::pair(*id, spot && overTop(box, *spot) ? *spot : topOf(box));
}

}  // namespace restage
