#pragma once

#include "document/document.h"
#include "viewport/tool.h"

namespace restage {

/// Paints the current object's mask, or the edit region. Alt, the right button and a pen's eraser each do the
/// opposite.
class BrushTool : public Tool {
 public:
  enum class Kind { mask, maskEraser, region };

  /// `diameter` is in the widget's units, so that the brush keeps its size on screen; it must outlive the
  /// tool.
  BrushTool(Document& document, Kind kind, const int& diameter)
      : document_(document), kind_(kind), diameter_(diameter) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer&) const override { return Qt::CrossCursor; }
  Appearance look() const override;
  void draw(Overlay& overlay, const std::optional<Pointer>& pointer) const override;

 private:
  void keep(const Stroke& stroke);

  Document& document_;
  Kind kind_;
  const int& diameter_;
};

}  // namespace restage
