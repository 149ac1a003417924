#pragma once

#include "document/document.h"
#include "viewport/tool.h"

namespace restage {

/// Corrects the space, over the original photo: the horizon, the floor's tilt, roll and height, and a length
/// on the floor whose real size the artist knows.
class FloorTool : public Tool {
 public:
  /// A knob, in the photo's pixels.
  struct Grip {
    enum class Kind { horizonLeft, horizon, horizonRight, tilt, roll, raise };

    Kind kind;
    cv::Point2d at;
  };

  explicit FloorTool(Document& document) : document_(document) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer& pointer) const override;
  Appearance look() const override { return {.original = true}; }
  std::optional<Sketch> sketch(const std::optional<Pointer>& pointer, double unit) const override;

  std::vector<Grip> grips(double unit) const;

 private:
  std::optional<Grip::Kind> gripAt(const Pointer& pointer) const;

  Document& document_;
};

}  // namespace restage
