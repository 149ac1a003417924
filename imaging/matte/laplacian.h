#pragma once

#include <opencv2/core.hpp>

namespace restage {

/// `wanted`, changed where `free` is non-zero so that in every 3x3 window it is nearly an affine function of
/// `colours`: the closed form of Levin, Lischinski and Weiss. `weights` say how firmly each pixel keeps its
/// value.
cv::Mat1f alongColours(const cv::Mat3f& colours, const cv::Mat1f& wanted, const cv::Mat1f& weights,
                       const cv::Mat1b& free);

}  // namespace restage
