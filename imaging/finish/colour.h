#pragma once

#include <opencv2/core.hpp>

/// Colours are sRGB from 0 to 1, and `picture` is aligned with `guide`.
namespace restage {

/// `picture` through the curves that best turn it into `guide` where `steady` is set.
cv::Mat3f withoutCast(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady);

/// `picture` with what it still lacks where `steady` is set, continued smoothly over the rest.
cv::Mat3f levelled(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady);

}  // namespace restage
