#pragma once

#include "core/raster.h"

namespace restage {

/// The light that an object lends its surroundings or keeps from them, beyond any shadow that has been taken
/// out of `image`: bloom, bounced colour, and the dark round its foot. It is a logarithm for each channel,
/// and zero from about half the object's size away, which counts as at most `largest`. Only `usable` pixels
/// count as evidence.
cv::Mat3f haloOf(const LinearImage& image, const cv::Mat1b& object, const cv::Mat1b& usable, double largest);

}  // namespace restage
