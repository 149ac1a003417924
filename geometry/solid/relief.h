#pragma once

#include "geometry/solid/support.h"

namespace restage {

/// An object's surface over the whole of its closeup.
struct Relief {
  cv::Mat1f inverse;    ///< 1/z of the visible side; positive.
  cv::Mat1f thickness;  ///< From there to the hidden side, as a share of the depth.
};

/// An upright plane that faces the camera, as inverse depth, scaled to 1 at the lowest sample.
cv::Mat1f uprightCard(const Closeup& closeup);

/// Blends the object's `own` inverse depth with the shape that its outline suggests, and sets it on its
/// support.
Relief shapeRelief(const Closeup& closeup, const cv::Mat1f& own, const Footing& footing);

}  // namespace restage
