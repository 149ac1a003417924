#pragma once

#include <QImage>

#include "viewport/scene/sketch.h"

class QOffscreenSurface;
class QThread;

namespace restage {

/// Draws the floor and the faces of the boxes with Qt 3D, which no other part of Restage knows. It must be
/// made, used and destroyed on one thread.
class Faces {
 public:
  /// Whether there is an OpenGL that will do. It loads the driver, which takes a while, on any thread.
  static bool possible();
  /// For `thread` to draw on. It must be made on the application's thread, and go back there to be destroyed.
  static std::unique_ptr<QOffscreenSurface> makeSurface(QThread& thread);

  /// To call on the application's thread once one has been destroyed.
  static void dropStaleCalls();

  /// `surface` must outlive it.
  explicit Faces(QOffscreenSurface& surface);
  ~Faces();

  /// `sketch` over transparency, as `camera` sees it from the sketch's eye. Throws Error if nothing is drawn.
  QImage draw(const Sketch& sketch, const Camera& camera);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace restage
