#pragma once

#include "imaging/draft/lighting.h"
#include "imaging/draft/raster.h"
#include "scene/placement.h"

namespace restage {

/// An object drawn on nothing.
struct Layer {
  LinearImage image;
  cv::Mat1f depth;     ///< Its z, and infinity beside it.
  cv::Mat1b invented;  ///< Non-zero on sides that the photo never saw. May be empty.
};

/// What an object looks like from any side. Immutable, and safe across threads.
class Look {
 public:
  virtual ~Look() = default;

  virtual Layer draw(const Placement& placement, const View& view, const Shading& shading) const = 0;

  /// Points whose hull holds all that draw() shows.
  virtual std::span<const Vec3> extent() const = 0;
};

/// `point` as placed, but kept in front of the camera however huge the scale.
inline Vec3 placedInFront(const Vec3& point, const Placement& placement) {
  Vec3 placed = placement.apply(point);
  placed.z() = std::max(placed.z(), std::abs(placement.to.z()) / 50 + 1e-6);
  return placed;
}

inline Fragments rasterise(const Shell& shell, const Placement& placement, const Camera& camera,
                           const View& view) {
  std::vector<Vec3> placed(shell.points.size());
  std::ranges::transform(shell.points, placed.begin(),
                         [&](const Vec3& point) { return placedInFront(point, placement); });
  return {placed, shell.triangles, camera, view};
}

}  // namespace restage
