#pragma once

#include "geometry/surfaces.h"

namespace restage::orbit {

/// A space's depth made fit to be seen from the side: planes are exactly flat and meet in straight creases,
/// and all else follows them. The maps cover the frame at `camera.size`.
struct Depths {
  Camera camera;
  std::vector<Plane> planes;
  cv::Mat1b labels;    ///< As in Surfaces; the planes continue behind things.
  cv::Mat1b creases;   ///< Where two planes meet, so that the border between their labels is exact.
  cv::Mat1f nearness;  ///< 1/z.
  cv::Mat1b steep;     ///< The slopes into which estimated depth blurs the edges of near surfaces.
  cv::Mat1b halo;      ///< The things, and the margin into which their depth spills.
};

/// `things` is non-zero on objects that belong to no plane, at the size of the space's depth map.
Depths depthsOf(const Space& space, const cv::Mat1b& things);

}  // namespace restage::orbit
