#include "viewport/tools/brush_tool.h"

#include <algorithm>

#include "scene/stroke.h"
#include "viewport/overlay.h"
#include "viewport/tools/painting.h"

namespace restage {
namespace {

/// The current object, unless it was added from elsewhere.
const Object* paintable(const Composition& composition) {
  const Object* object = composition.current();
  return object && !object->marking->insert ? object : nullptr;
}

std::vector<Stroke> after(const std::vector<Stroke>& strokes, size_t count) {
  return {strokes.begin() + static_cast<ptrdiff_t>(std::min(count, strokes.size())), strokes.end()};
}

}  // namespace

std::unique_ptr<Gesture> BrushTool::press(const Pointer& pointer) {
  const bool reversed = pointer.button == Qt::RightButton || pointer.holds(Qt::AltModifier);
  const bool erases = pointer.eraser || reversed != (kind_ == Kind::maskEraser);
  if (erases && kind_ != Kind::region && !paintable(document_.composition())) return nullptr;
  return std::make_unique<Painting>(Stroke{{pointer.at}, brushRadius(diameter_, pointer), erases},
                                    [this](const Stroke& stroke) { keep(stroke); });
}

QString BrushTool::hint() const {
  if (kind_ == Kind::region) {
    return QObject::tr(
        "Only the tinted pixels change  ·  Paint over a leftover shadow to fill it  ·  Alt or the right "
        "button keeps the original  ·  [ ] size");
  }
  if (!paintable(document_.composition())) {
    return kind_ == Kind::mask ? QObject::tr("Paint over an object to mark it  ·  [ ] size")
                               : QObject::tr("Select an object to erase from its mask");
  }
  return QObject::tr(
             "%1  ·  Alt or the right button does the opposite  ·  [ ] size  ·  V moves it  ·  Ctrl+D starts "
             "another")
      .arg(kind_ == Kind::mask ? QObject::tr("Paint to add to the mask")
                               : QObject::tr("Paint to erase from the mask"));
}

Appearance BrushTool::look() const {
  const Composition& composition = document_.composition();
  Appearance look;
  if (kind_ == Kind::region) {
    look.wash = Appearance::Wash::region;
    look.strokes = after(composition.regionStrokes, document_.preview().edit().regionStrokes.size());
    return look;
  }
  // A mask is painted where the photo shows the object, wherever it has gone since.
  look.original = true;
  look.wash = Appearance::Wash::matte;
  if (const Object* object = paintable(composition)) {
    const Shape& shape = document_.preview().shape(object->id);
    look.matte = shape.matte;
    look.strokes = after(object->marking->strokes, shape.strokes);
  }
  return look;
}

void BrushTool::draw(Overlay& overlay, const std::optional<Pointer>& pointer) const {
  if (const Object* object = paintable(document_.composition()); object && kind_ != Kind::region) {
    const Shape& shape = document_.preview().shape(object->id);
    if (!shape.matte) overlay.outline(shape.outline);
  }
  if (pointer) overlay.brushTip(toQt(pointer->at), brushRadius(diameter_, *pointer));
}

void BrushTool::keep(const Stroke& stroke) {
  if ((boundsOf(stroke) & document_.photo().frame()).empty()) return;
  Composition composition = document_.composition();
  if (kind_ == Kind::region) {
    composition.regionStrokes.push_back(stroke);
    document_.commit(QObject::tr("Paint Region"), std::move(composition));
    return;
  }
  // Strokes on a click that no model has answered would be held back with it, perhaps for good.
  const Object* object = paintable(composition);
  if (!object || (!stroke.erases && !document_.workshop().perception().canAnswer(*object->marking))) {
    composition.selection.clear();
    composition.add(Marking());
  }
  Marking marking = *composition.current()->marking;
  marking.strokes.push_back(stroke);
  composition.remark(std::move(marking));
  document_.commit(stroke.erases ? QObject::tr("Erase Mask") : QObject::tr("Paint Mask"),
                   std::move(composition));
}

}  // namespace restage
