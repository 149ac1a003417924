#pragma once

#include "document/document.h"
#include "viewport/tool.h"

namespace restage {

/// The main tool: a click or a rectangle marks an object, and a drag on an object moves it.
class SelectTool : public Tool {
 public:
  explicit SelectTool(Document& document) : document_(document) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer& pointer) const override;
  void draw(Overlay& overlay, const std::optional<Pointer>& pointer) const override;

 private:
  void click(const Pointer& pointer);
  std::unique_ptr<Gesture> drag(const Pointer& pointer);
  bool repeatsClick(const Pointer& pointer) const;
  void cycle();
  void refine(const Pointer& pointer, bool adds);
  void mark(Prompt prompt, bool besideSelection);

  Document& document_;
};

}  // namespace restage
