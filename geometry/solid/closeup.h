#pragma once

#include "core/raster.h"
#include "geometry/space.h"

namespace restage::fitting {

/// An object and a margin round it, on a small grid of square samples.
struct Closeup {
  cv::Rect bounds;    ///< In the full-size photo; it may reach past the frame.
  Camera camera;      ///< For the grid.
  cv::Mat1b mask;     ///< Never all zero, and zero along the border.
  cv::Mat1b framed;   ///< Non-zero within the photo's frame.
  cv::Mat1f room;     ///< The distance to the nearest sample outside `mask`.
  cv::Mat1f inverse;  ///< 1/z as the space has it.
  double blur = 1;    ///< How far the space's depth runs across an outline, in samples.
  /// How well `inverse` shows the object's own shape: 0 where it is assumed, 1 if it were exact.
  double quality = 0;
  double span = 1;  ///< The side of a square with the area of `mask`.
  Vec3 middle;      ///< The ray through the centroid of `mask`.
  Vec3 up;
  cv::Point lowest;  ///< The sample of `mask` that lies farthest below the horizon.

  /// The angle that `span` takes up, which is also a usual thickness as a share of the depth.
  double spanAngle() const { return span / camera.focal; }
};

Closeup closeupOf(const Space& space, const Mask& matte);

/// 1/z of the object alone, continued from its core to its outline and beyond.
cv::Mat1f ownInverseDepth(const Closeup& closeup);

}  // namespace restage::fitting
