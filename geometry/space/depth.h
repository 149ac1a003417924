#pragma once

#include "geometry/camera.h"

namespace restage::fitting {

/// In metres. Nothing is taken to be farther off.
inline constexpr double farthest = 500;

inline cv::Mat1f depthOf(const cv::Mat1f& inverse) {
  return 1 / cv::max(inverse, 1 / farthest);
}

/// `disparity` at `size`, scaled to run from about 0 to about 1; empty if it is flat or not finite.
cv::Mat1f normalised(const cv::Mat1f& disparity, const cv::Size& size);

/// `disparity`, which runs from about 0 to about 1, with its soft steps made sharp along the edges of
/// `picture`. Both have the same size.
cv::Mat1f sharpened(const cv::Mat1f& disparity, const cv::Mat3b& picture);

/// The inverse depth `inverse`, unbent so that the pixels in `onFloor` lie on `floor`, the inverse depth of a
/// plane. What stands on the floor moves with the place that it stands on.
cv::Mat1f flattened(const cv::Mat1f& inverse, const cv::Mat1f& floor, const cv::Mat1b& onFloor);

}  // namespace restage::fitting
