#pragma once

#include "imaging/fill/canvas.h"
#include "imaging/fill/lines.h"

namespace restage::fill {

/// Draws the `lines` that run into the hole on through it, in the canvas's looks, so that copies line up with
/// them even far from its edge. A line that does not come out again fades.
void bridgeLines(const std::vector<Line>& lines, Canvas& canvas);

}  // namespace restage::fill
