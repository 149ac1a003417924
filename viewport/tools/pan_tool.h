#pragma once

#include "viewport/tool.h"
#include "viewport/view.h"

namespace restage {

/// Slides the view. It changes nothing in the document.
class PanTool : public Tool {
 public:
  explicit PanTool(CanvasView& view) : view_(view) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer&) const override { return Qt::OpenHandCursor; }

 private:
  CanvasView& view_;
};

}  // namespace restage
