#pragma once

#include "core/files.h"
#include "core/raster.h"

namespace restage {

/// A looping WebP of sRGB `frames` of one size, each shown for its own number of milliseconds.
Bytes encodeAnimation(std::span<const cv::Mat4b> frames, const std::vector<int>& delays, const Job& job);

}  // namespace restage
