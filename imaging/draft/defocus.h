#pragma once

#include "geometry/space.h"
#include "imaging/photo.h"

namespace restage {

/// How the lens blurs what lies outside the plane of focus.
struct Defocus {
  double focus = 0;   ///< The inverse of that plane's depth.
  double growth = 0;  ///< Pixels of blur for each unit of inverse depth; zero where all is sharp.

  /// The standard deviation of the blur at depth `z`, in pixels.
  double at(double z) const { return growth * std::abs(1 / z - focus); }
};

/// Reads it from the sharpest edges at each depth.
Defocus measureDefocus(const Photo& photo, const Space& space);

}  // namespace restage
