#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "geometry/space/segments.h"

namespace restage::fitting {

/// The power spectrum of a small square of a picture.
struct Swatch {
  static constexpr int side = 48;

  cv::Point2d middle;
  cv::Mat1f power;  ///< Positive. Frequency 0 is at (side / 2, side / 2).
};

/// Overlapping swatches of `picture` that lie wholly within `area`.
std::vector<Swatch> swatchesOf(const cv::Mat3b& picture, const cv::Mat1b& area);

/// The directions of the weave, joints or grain in `swatches` that are too fine or broken to be among
/// `edges`.
std::vector<Segment> streaksIn(const std::vector<Swatch>& swatches, const std::vector<Segment>& edges);

}  // namespace restage::fitting
