#pragma once

#include "core/raster.h"

namespace restage {

/// The object's own colours in each pixel of `image`, of which it covers the share `alpha`. They continue
/// smoothly where it covers none. After Germer et al., "Fast multi-level foreground estimation", 2020.
cv::Mat4f foregroundOf(const LinearImage& image, const cv::Mat1f& alpha);

}  // namespace restage
