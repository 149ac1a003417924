#pragma once

#include "core/raster.h"

namespace restage {

/// sRGB's curve and its inverse, continued past 1 and mirrored below 0.
float srgbFromLinear(float value);
float linearFromSrgb(float value);

/// 8-bit sRGB with straight alpha, clipped to its gamut. Fast enough for every frame drawn.
cv::Mat4b toSrgb(const LinearImage& image);

/// The same over mid grey, as networks want it.
cv::Mat3b overGrey(const LinearImage& image);

/// Colours through sRGB's curve, continued past 0 and 1, so that equal differences look about equal.
/// Alpha is unchanged, and colours stay premultiplied. fromPerceptual is the inverse.
cv::Mat4f toPerceptual(const LinearImage& image);
LinearImage fromPerceptual(const cv::Mat4f& image);

}  // namespace restage
