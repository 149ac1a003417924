#pragma once

#include <vector>

#include "imaging/fill/tones.h"

namespace restage::fill {

/// A straight edge, which may be seen in several stretches. Its brighter side is always the same one.
struct Line {
  cv::Point2f centre;
  cv::Point2f direction;  ///< Of unit length.
  float seen = 0;         ///< The length of its stretches together.
  float span = 0;         ///< The length of an unbroken edge that would fix its direction as well.

  cv::Point2f at(float along, float across = 0) const {
    return centre + direction * along + cv::Point2f(-direction.y, direction.x) * across;
  }
};

/// The straight edges among the `usable` pixels of `tones`, those with the longest stretch first.
std::vector<Line> findLines(const Tones& tones, const cv::Mat1b& usable);

}  // namespace restage::fill
