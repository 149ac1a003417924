#pragma once

#include "imaging/fill/mosaic.h"

namespace restage::fill {

/// The copy that fills each pixel of the canvas, as Mosaic::ownerAt gives it. But where copies of two planes
/// simply abut, because the picture nowhere shows those planes meet, the seam is moved to their crease.
cv::Mat1i ownersOf(const Canvas& canvas, const Mosaic& mosaic);

}  // namespace restage::fill
