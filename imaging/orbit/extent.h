#pragma once

#include "core/raster.h"

namespace restage::orbit {

/// How far within a surface each pixel of `area` lies, negative outside it. The surface covers `inside` and
/// not `outside`; elsewhere it ends smoothly, and past the masks' frame its outline runs straight on.
/// `area` overlaps that frame.
cv::Mat1f insetOf(const cv::Mat1b& inside, const cv::Mat1b& outside, const cv::Rect& area);

/// `colours`, continued from where they are `known` by their mirror image, or smoothly where that has none.
LinearImage mirrored(const LinearImage& colours, const cv::Mat1b& known);

}  // namespace restage::orbit
