#pragma once

#include <opencv2/core.hpp>

namespace restage {

/// 255 within the convex hull of the non-zero pixels of `mask`.
cv::Mat1b convexHullOf(const cv::Mat1b& mask);

}  // namespace restage
