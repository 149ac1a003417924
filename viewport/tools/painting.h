#pragma once

#include "viewport/tool.h"

namespace restage {

/// The photo's pixels that a brush of `diameter`, in the widget's units, reaches.
inline double brushRadius(int diameter, const Pointer& pointer) {
  return std::max(0.5, diameter * pointer.unit / 2);
}

/// One stroke of a brush.
class Painting : public Gesture {
 public:
  Painting(Stroke stroke, std::function<void(const Stroke&)> done)
      : stroke_(std::move(stroke)), done_(std::move(done)) {}

  void move(const Pointer& pointer) override {
    if (!pointer.near(stroke_.points.back(), 0.5)) stroke_.points.push_back(pointer.at);
  }
  void finish(const Pointer&) override { done_(stroke_); }
  void adjust(Appearance& look) const override {
    look.strokes.push_back(stroke_);
    look.moving = true;
  }

 private:
  Stroke stroke_;
  std::function<void(const Stroke&)> done_;
};

}  // namespace restage
