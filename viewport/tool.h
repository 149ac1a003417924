#pragma once

#include <QString>
#include <memory>

#include "viewport/look.h"
#include "viewport/scene/sketch.h"

namespace restage {

class Overlay;

/// The mouse or pen at one moment.
struct Pointer {
  cv::Point2d at;  ///< In the photo's pixels; it may lie outside the photo.
  Qt::KeyboardModifiers modifiers = Qt::NoModifier;
  Qt::MouseButton button = Qt::LeftButton;  ///< The one that started the gesture.
  double unit = 1;                          ///< The photo's pixels to one unit of the widget, for tolerances.
  bool eraser = false;                      ///< The pen is upside down.
  cv::Point2d screen = {};                  ///< As in View.

  bool holds(Qt::KeyboardModifier modifier) const { return modifiers.testFlag(modifier); }
  /// Whether `point` is within `units` of the widget.
  bool near(const cv::Point2d& point, double units) const { return cv::norm(point - at) <= units * unit; }
};

/// What happens from a press to its release. It changes the document by at most one undo step, in `finish`.
class Gesture {
 public:
  virtual ~Gesture() = default;

  virtual void move(const Pointer& pointer) = 0;
  /// Follows a `move` to the same place.
  virtual void finish(const Pointer&) {}
  /// Leaves everything as it was before the press.
  virtual void cancel() {}

  /// Changes the tool's look for as long as the gesture lasts.
  virtual void adjust(Appearance&) const {}
  virtual void draw(Overlay&) const {}
  /// Adds to the tool's sketch.
  virtual void annotate(Sketch&) const {}
};

/// A way of using the pointer on the canvas. Tools know the document but no widget.
class Tool {
 public:
  virtual ~Tool() = default;

  /// Null where a press does nothing.
  virtual std::unique_ptr<Gesture> press(const Pointer& pointer) = 0;
  /// The same for a press that borrows the tool: with the middle button, or on a control beside the picture.
  virtual std::unique_ptr<Gesture> grab(const Pointer& pointer) { return press(pointer); }
  /// Drops what earlier clicks have begun. Returns whether there was any.
  virtual bool abandon() { return false; }

  /// One line on what the pointer and the modifiers do now.
  virtual QString hint() const = 0;
  virtual Qt::CursorShape cursor(const Pointer& pointer) const = 0;
  virtual Appearance look() const { return {}; }
  /// `pointer` is absent while it is off the canvas.
  virtual void draw(Overlay&, const std::optional<Pointer>& /*pointer*/) const {}
  /// What it shows in 3D, if anything. `unit` is as in Pointer.
  virtual std::optional<Sketch> sketch(const std::optional<Pointer>& /*pointer*/, double /*unit*/) const {
    return std::nullopt;
  }
};

}  // namespace restage
