#pragma once

#include "document/document.h"
#include "viewport/tool.h"

namespace restage {

/// The main tool: a click or a rectangle marks an object, and a drag on an object moves it.
class SelectTool : public Tool {
 public:
  enum class Dragging { moves, onlyMarks };

  explicit SelectTool(Document& document, Dragging dragging = Dragging::moves)
      : document_(document), moves_(dragging == Dragging::moves) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  /// The same for a tool that has handles of its own.
  std::unique_ptr<Gesture> pressBesideHandles(const Pointer& pointer);
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer& pointer) const override;
  void draw(Overlay& overlay, const std::optional<Pointer>& pointer) const override;

 private:
  void click(const Pointer& pointer);
  std::unique_ptr<Gesture> drag(const Pointer& pointer);
  bool repeatsClick(const Pointer& pointer) const;
  void cycle();
  void refine(const Pointer& pointer, bool adds);
  /// The pixel of the photo that is shown at `at`, which differs once the camera has moved.
  cv::Point2d inPhoto(const cv::Point2d& at) const;

  Document& document_;
  bool moves_;
};

}  // namespace restage
