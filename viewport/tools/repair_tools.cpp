#include "viewport/tools/repair_tools.h"

#include "scene/stroke.h"
#include "viewport/overlay.h"
#include "viewport/tools/painting.h"

namespace restage {
namespace {

bool isReversed(const Pointer& pointer) {
  return pointer.eraser || pointer.button == Qt::RightButton || pointer.holds(Qt::AltModifier);
}

/// Shows its stroke over the picture, which has no wash otherwise.
class Dabbing : public Painting {
 public:
  using Painting::Painting;

  void adjust(Appearance& look) const override {
    look.wash = Appearance::Wash::strokes;
    Painting::adjust(look);
  }
};

}  // namespace

std::unique_ptr<Gesture> RepairBrush::press(const Pointer& pointer) {
  return std::make_unique<Painting>(
      Stroke{{pointer.at}, brushRadius(diameter_, pointer), isReversed(pointer)},
      [this](const Stroke& stroke) {
        if ((boundsOf(stroke) & document_.photo().frame()).empty()) return;
        Composition composition = document_.composition();
        (composition.repairs.*strokes_).push_back(stroke);
        document_.commit(name_, std::move(composition));
      });
}

Appearance RepairBrush::look() const {
  return {.wash = Appearance::Wash::strokes, .strokes = document_.composition().repairs.*strokes_};
}

void RepairBrush::draw(Overlay& overlay, const std::optional<Pointer>& pointer) const {
  if (pointer) overlay.brushTip(toQt(pointer->at), brushRadius(diameter_, *pointer));
}

std::unique_ptr<Gesture> CloneTool::press(const Pointer& pointer) {
  if (!source_ || isReversed(pointer)) {
    if (cv::Rect2d(document_.photo().frame()).contains(pointer.at)) source_ = pointer.at;
    anchor_.reset();
    return nullptr;
  }
  const Cloning start{{}, anchor_.value_or(pointer.at), *source_, heals_};
  return std::make_unique<Dabbing>(
      Stroke{{pointer.at}, brushRadius(diameter_, pointer)}, [this, start](const Stroke& stroke) {
        if ((boundsOf(stroke) & document_.photo().frame()).empty()) return;
        anchor_ = start.anchor;
        Composition composition = document_.composition();
        composition.repairs.clonings.emplace_back(start).stroke = stroke;
        document_.commit(heals_ ? QObject::tr("Heal") : QObject::tr("Clone"), std::move(composition));
      });
}

QString CloneTool::hint() const {
  return source_ ? QObject::tr(
                       "Paint to copy, in the surface's perspective  ·  Esc, Alt-click or right-click for "
                       "another source  ·  [ ] size")
                 : QObject::tr("Click the place to copy from");
}

void CloneTool::draw(Overlay& overlay, const std::optional<Pointer>& pointer) const {
  if (source_) overlay.marker(toQt(anchor_ && pointer ? *source_ + pointer->at - *anchor_ : *source_), true);
  if (pointer) overlay.brushTip(toQt(pointer->at), brushRadius(diameter_, *pointer));
}

}  // namespace restage
