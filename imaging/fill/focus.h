#pragma once

#include "imaging/fill/mosaic.h"

namespace restage::fill {

/// A pixel whose look is known, or has been chosen already.
struct Probe {
  cv::Point pixel;
  Look look;
  Look softLook;
  float weight = 1;
};

/// A part of the hole for which a copy is sought. Both lists are in random order, so that the start of
/// either is a fair sample.
struct Focus {
  cv::Point centre;  ///< In the hole.
  int radius = 0;
  std::vector<Probe> probes;      ///< What the copy should match.
  std::vector<cv::Point> pixels;  ///< What it should fill.
};

inline cv::Rect squareRound(const cv::Point& centre, int radius) {
  return grown({centre, cv::Size(1, 1)}, radius);
}

/// The focus within `radius` of `place`; without pixels if none of the hole is there.
Focus focusOn(const Canvas& canvas, const Mosaic& mosaic, const cv::Point& place, int radius,
              cv::RNG& random);

}  // namespace restage::fill
