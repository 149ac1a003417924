#pragma once

#include "document/preview.h"
#include "viewport/scene/sketch.h"
#include "viewport/tool.h"

namespace restage {

/// The artist's choices for the box tool.
struct BoxOptions {
  bool snap = false;
  bool tilt = false;      ///< Offers the rings that tilt and roll.
  bool fitting = false;   ///< The handles correct the box where the photo shows it, and move nothing.
  bool stacking = false;  ///< The next click names the object that the selection is set on.
};

/// Something on a box that can be dragged. Apart from these, a drag on the box slides it.
struct Handle {
  enum class Kind { lift, scale, resize, turn, tilt, roll };

  Kind kind = Kind::lift;
  Vec3 at;    ///< Its knob.
  Vec3 axis;  ///< What it moves along or turns about: a unit vector.
  QColor colour;
  Vec3 centre = Vec3::Zero();                ///< Of a ring; the foot of the lift's stalk.
  int dimension = 0;                         ///< Which of the box's sizes a resize changes.
  std::vector<std::vector<Vec3>> arcs = {};  ///< The parts of a ring that the box does not hide.
};

/// Those of `object`, which has a box in `preview`. They keep their size on screen, where `unit` pixels of
/// the photo are one of the widget's.
std::vector<Handle> handlesOf(const Object& object, const Preview& preview, double unit,
                              const BoxOptions& options);

/// The one of `handles` under `pointer`, a knob before a ring; null if there is none.
const Handle* handleAt(const std::vector<Handle>& handles, const Eye& eye, const Pointer& pointer);

void addTo(Sketch& sketch, const Handle& handle, bool lit);

}  // namespace restage
