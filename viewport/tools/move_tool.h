#pragma once

#include "document/document.h"
#include "viewport/tool.h"

namespace restage {

/// Moves and scales objects, and never marks one. A drag that starts on none moves the selection.
class MoveTool : public Tool {
 public:
  explicit MoveTool(Document& document) : document_(document) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer& pointer) const override;
  void draw(Overlay& overlay, const std::optional<Pointer>& pointer) const override;

 private:
  void click(const Pointer& pointer);

  Document& document_;
};

}  // namespace restage
