#pragma once

#include <array>
#include <optional>

#include "geometry/space.h"

namespace restage {

/// A line through two pixels of the photo, which may lie outside it.
using Line = std::array<cv::Point2d, 2>;

/// How far apart two places on the floor really are.
struct KnownLength {
  Line ends;
  double metres = 1;

  bool operator==(const KnownLength&) const = default;
};

/// What the artist knows better than the analysis. The default changes nothing.
struct Correction {
  std::optional<double> focal;  ///< In full-size pixels. The horizon keeps its place in the picture.
  std::optional<Line> horizon;  ///< The floor lies below it.
  double tilt = 0;   ///< Degrees on top of the horizon; positive brings the floor's far side up, as a hill.
  double roll = 0;   ///< Degrees on top of the horizon; positive takes the floor's right side down.
  double raise = 0;  ///< Metres that the floor moves up through the scene, say to a table's top.
  std::optional<KnownLength> length;  ///< Scales everything. Without it the camera keeps its height.
  /// Two pairs of lines along the floor, each parallel in the scene, from which the artist has set `horizon`.
  std::vector<Line> guides;

  bool operator==(const Correction&) const = default;
};

/// `solved` as `correction` has it, in a few milliseconds. The depth bends with the floor, so what stood on
/// the floor still does. A horizon, tilt, roll or raise gives a floor to a space without one. Values that
/// make no sense (NaN, a length that reaches past the horizon) are ignored, and extreme ones are held back.
Space corrected(const Space& solved, const Correction& correction);

/// The horizon of level planes, at the frame's left and right edges; nothing if it is upright or at infinity.
std::optional<Line> horizonOf(const Space& space);

/// Guides that agree with `space`: the sides of a square on its floor, low in the picture.
std::vector<Line> guidesOn(const Space& space);

/// The horizon on which both pairs of `guides` meet; nothing if they fix none.
std::optional<Line> horizonOf(const Camera& camera, const std::vector<Line>& guides);

/// The focal length in pixels of a lens of `millimetres` on a 36 x 24 mm frame, matched by the diagonal.
double focalOfLens(double millimetres, const cv::Size& photo);
double lensOf(const Camera& camera);

}  // namespace restage
