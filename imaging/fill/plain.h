#pragma once

#include "imaging/fill/canvas.h"

namespace restage::fill {

/// What to add to the `filled` tones so that, where the hole lies in a plain surface such as a sweep or a
/// painted wall, nothing but the grain is left of whatever was copied.
Tones plainness(const Canvas& canvas, const Tones& filled);

}  // namespace restage::fill
