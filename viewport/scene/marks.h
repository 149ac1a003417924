#pragma once

#include <QPainter>

#include "viewport/scene/sketch.h"

namespace restage {

/// Draws the edges of a sketch's boxes and then its wires, knobs and labels, over all else and without
/// OpenGL. `camera` is at the sketch's eye, and its pixels are the painter's; `ratio` of them are a unit of
/// the widget.
void drawMarks(QPainter& painter, const Sketch& sketch, const Camera& camera, double ratio);

}  // namespace restage
