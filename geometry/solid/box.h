#pragma once

#include "geometry/solid.h"
#include "geometry/solid/closeup.h"

namespace restage::fitting {

/// The same box, with the level axis that points most to the right as its width.
Box squaredUp(Box box);

/// A box that is the object itself, as a carton or a cabinet is.
struct Cuboid {
  Box box;
  double likeness = 0;  ///< From 0, where the outline is not a box's, to 1.
};

/// The box near `start`, and on the same support, whose outline is closest to the object's.
Cuboid fitCuboid(const Closeup& closeup, const Box& start);

/// 1/z of the faces of `box` that the camera sees, each continued past the outline.
cv::Mat1f inverseDepthOf(const Box& box, const Camera& camera);

/// `inverse`, with the object's points moved along their rays into `box`. Where the object fills the box's
/// outline, it takes the box's faces.
cv::Mat1f confined(const cv::Mat1f& inverse, const Box& box, const Closeup& closeup);

}  // namespace restage::fitting
