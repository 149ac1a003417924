#pragma once

#include <opencv2/core.hpp>
#include <span>

namespace restage {

/// `picture`, bent onto `guide`: as a whole by what both show where `steady` is set, and then round each of
/// `objects`, which are their coverages in the guide. Where the two do not match, it stays as it is.
cv::Mat3f aligned(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady,
                  std::span<const cv::Mat1f> objects);

}  // namespace restage
