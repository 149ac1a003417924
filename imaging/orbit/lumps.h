#pragma once

#include "imaging/orbit/regions.h"

namespace restage::orbit {

/// Makes one region of things and clutter that run into each other without a step in depth, such as the
/// cushions of a sofa, and closes the cracks between them. Loose things stay apart. `picture` is of the
/// frame.
void lump(Partition& partition, const Depths& depths, const cv::Mat3b& picture);

}  // namespace restage::orbit
