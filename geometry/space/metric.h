#pragma once

#include "geometry/space.h"

namespace restage::fitting {

/// The space of a metric depth map, which leaves only the floor to be found. `depth` is as in SpaceClues.
/// Nothing if it holds no depth at all.
std::optional<Space> metricSpace(const Camera& camera, const cv::Mat1f& depth);

}  // namespace restage::fitting
