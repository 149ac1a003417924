#pragma once

#include "core/raster.h"

namespace restage::fill {

/// Colours on a scale that is logarithmic above the deepest shadows, so that adding to them changes the light
/// on a texture and keeps its contrast. Alpha is unchanged.
using Tones = cv::Mat4f;

Tones tonesOf(const LinearImage& image);

/// The inverse of tonesOf, with alpha held between 0 and 1.
cv::Vec4f linearOf(const cv::Vec4f& tone);

}  // namespace restage::fill
