#pragma once

#include "imaging/orbit/regions.h"
#include "imaging/orbit/scenery.h"

namespace restage::orbit {

/// A sheet for each region, in their order. `colours` shows the frame at the size of the depths.
std::vector<Sheet> sheetsOf(const Space& space, const Depths& depths, const Partition& partition,
                            const LinearImage& colours, const Job& job);

}  // namespace restage::orbit
