#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace restage::fitting {

/// A straight edge of a picture, in its pixels.
struct Segment {
  cv::Point2d from, to;
  double error = 0;  ///< The standard error of its direction, in radians.

  cv::Point2d middle() const { return (from + to) / 2; }
  double length() const { return cv::norm(to - from); }
  cv::Point2d direction() const { return (to - from) / length(); }
};

/// The few hundred longest straight edges, longest first, with the pieces of a broken edge joined.
std::vector<Segment> findSegments(const cv::Mat3b& picture);

}  // namespace restage::fitting
