#pragma once

#include <optional>
#include <vector>

#include "geometry/camera.h"

/// A plane of the scene is a linear function of the picture in disparity, whatever the lens and the shift.
/// Here such a function is the vector whose dot product with a place gives the disparity there.
namespace restage::fitting {

/// The pitch, in radians, past which a floor cannot be told from a wall, and is of no use for sliding along.
inline constexpr double steepestFloor = 1.27;

/// (x, y, 1) for a pixel, measured from the centre of the frame in diagonals.
inline Vec3 placeOf(const cv::Point2d& pixel, const cv::Size& frame) {
  return Camera::centred(frame, std::hypot(frame.width, frame.height)).ray(pixel);
}

/// A small flat patch of a disparity map.
struct Facet {
  Vec3 place;
  Vec3 plane;

  double disparity() const { return plane.dot(place); }
};

/// The surface in a disparity map that looks most like a floor.
struct Ground {
  Vec3 plane;
  Vec3 middle = Vec3::Zero();  ///< The mean place of its facets.
  std::vector<Facet> facets;
  double share = 0;  ///< Of the frame.
  cv::Mat1b mask;    ///< The size of the disparity map.

  /// Whether it reaches about as far above the middle of the frame as below.
  bool fillsFrame() const { return share > 0.2 && middle.y() < 0.06; }
  double roll() const { return std::atan2(-plane.x(), plane.y()); }
};

/// A disparity map read as flat patches.
struct Layout {
  std::optional<Ground> ground;
  std::vector<Facet> others;  ///< The facets that are not the ground's.
};

/// `disparity` has square pixels and runs from about 0 to about 1.
Layout readLayout(const cv::Mat1f& disparity);

}  // namespace restage::fitting
