#pragma once

#include "geometry/solid.h"
#include "geometry/solid/relief.h"

namespace restage {

/// The upright box with the least footprint round both sides of `relief`, reaching down to `support`.
Box boxAround(const Closeup& closeup, const Relief& relief, const std::optional<Plane>& support);

/// A box that is the object itself, as a carton or a cabinet is.
struct Cuboid {
  Box box;
  double likeness = 0;  ///< From 0, where the outline is not a box's, to 1.
};

/// The box near `start`, and on the same support, whose outline is closest to the object's.
Cuboid fitCuboid(const Closeup& closeup, const Box& start);

/// 1/z of the faces of `box` that the camera sees, each continued past the outline.
cv::Mat1f inverseDepthOf(const Box& box, const Camera& camera);

}  // namespace restage
