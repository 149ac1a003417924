#pragma once

#include <opencv2/core.hpp>

namespace restage {

/// `values`, floats of up to four channels, times the single channel `weights`.
cv::Mat weighted(const cv::Mat& values, const cv::Mat1f& weights);

/// `values`, floats of up to four channels, kept where `known` is non-zero and continued smoothly from there
/// over the rest. Zero if nothing is known. The time follows the area.
cv::Mat interpolated(const cv::Mat& values, const cv::Mat1b& known);

/// The Gaussian blur of those `values` that are `known`. Zero far from any.
cv::Mat blurredWithin(const cv::Mat& values, const cv::Mat1b& known, double sigma);

}  // namespace restage
