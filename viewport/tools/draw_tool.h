#pragma once

#include "document/document.h"
#include "viewport/tool.h"

namespace restage {

/// Draws a box round an object by hand: three corners on the floor, then its height. Each is a click, or the
/// end of a drag.
class DrawTool : public Tool {
 public:
  /// Calls `drawn` after each box.
  DrawTool(Document& document, std::function<void()> drawn) : document_(document), drawn_(std::move(drawn)) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  bool abandon() override { return !std::exchange(corners_, {}).empty(); }
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer&) const override { return Qt::CrossCursor; }
  std::optional<Sketch> sketch(const std::optional<Pointer>& pointer, double unit) const override;

 private:
  std::optional<Plane> ground() const;
  /// The corner on the floor that `pointer` stands for; the third makes a right angle.
  std::optional<Vec3> cornerAt(const Pointer& pointer) const;
  /// Once there are three corners.
  Box boxUpTo(const Pointer& pointer) const;
  void advance(const Pointer& pointer);

  Document& document_;
  std::function<void()> drawn_;
  std::vector<Vec3> corners_;
  Vec3 up_ = -Vec3::UnitY();  ///< Of the floor that `corners_` lie on.
};

}  // namespace restage
