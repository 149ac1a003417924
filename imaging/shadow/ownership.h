#pragma once

#include "imaging/shadow/measure.h"

namespace restage {

/// 255 on and round the dark patches of `darkness` that are not the object's shadow: other shadows, and other
/// materials, which `odd` hints at. Where the two kinds meet, they are parted at the narrowest place.
cv::Mat1b foreignDarkness(const cv::Mat1f& darkness, const cv::Mat1b& seen, const cv::Mat1b& odd,
                          const cv::Mat1b& object, const Expectation& expected);

}  // namespace restage
