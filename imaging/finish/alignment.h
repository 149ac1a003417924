#pragma once

#include <opencv2/core.hpp>
#include <span>

/// A shift map says how far off each pixel of one picture lies in another.
namespace restage {

/// The affine shift from `guide` to `picture`, by what both show where `steady` is set. Zero if they do not
/// match.
cv::Mat2f driftOf(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady);

/// The shift from `picture` to `guide` that lays each of `objects`, which are masks in the guide, over the
/// picture's own version of it: as a whole, and then part by part.
cv::Mat2f flowOf(const cv::Mat3f& picture, const cv::Mat3f& guide, std::span<const cv::Mat1b> objects);

/// What `image` shows at each pixel plus its `shift`. Beyond its edge, `border` applies as in OpenCV.
cv::Mat shifted(const cv::Mat& image, const cv::Mat2f& shift, int interpolation,
                int border = cv::BORDER_REPLICATE);

}  // namespace restage
