#pragma once

#include "core/raster.h"

namespace restage {

/// Coverage from 0 to 1 that fits the colours of `image`, where it may differ from `expected` within about
/// `slack` pixels of the latter's edge and wherever that is soft. Influence reaches about bandReach pixels.
cv::Mat1f solveBand(const LinearImage& image, const cv::Mat1f& expected, double slack);

inline constexpr int bandReach = 12;

}  // namespace restage
