#include "viewport/tools/move_tool.h"

#include "document/arrange.h"
#include "viewport/tools/transform.h"

namespace restage {

std::unique_ptr<Gesture> MoveTool::press(const Pointer& pointer) {
  if (pointer.button != Qt::LeftButton) return nullptr;
  if (auto scale = startScale(document_, pointer)) return scale;
  std::optional<int> id = grabbable(document_, pointer);
  if (const Object* current = document_.composition().current(); !id && current && !current->removed) {
    id = current->id;
  }
  if (!id) return nullptr;
  return clickOrDrag(
      pointer, [this, pointer] { click(pointer); },
      [this, id, pointer] { return startMove(document_, *id, pointer); });
}

QString MoveTool::hint() const {
  if (document_.composition().objects.empty()) {
    return QObject::tr(
        "Nothing to move yet: click an object with Select (W), or paint it with the Brush (B)");
  }
  return QObject::tr(
      "Drag to move  ·  Shift locks an axis  ·  Corners scale  ·  Arrows nudge  ·  Shift- or Ctrl-click "
      "selects several");
}

Qt::CursorShape MoveTool::cursor(const Pointer& pointer) const {
  return transformCursor(document_, pointer, Qt::ArrowCursor);
}

void MoveTool::draw(Overlay& overlay, const std::optional<Pointer>&) const {
  drawSelection(document_, overlay);
}

void MoveTool::click(const Pointer& pointer) {
  const std::optional<int> id = document_.preview().pick(pointer.at);
  if (pointer.holds(Qt::ShiftModifier) || pointer.holds(Qt::ControlModifier)) {
    if (id) toggleSelected(document_, *id);
  } else {
    document_.select(id ? std::vector{*id} : std::vector<int>());
  }
}

}  // namespace restage
