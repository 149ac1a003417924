#pragma once

#include <optional>
#include <vector>

#include "geometry/space.h"

namespace restage {

/// The scene cut into planes, at the size of its space's depth map.
struct Surfaces {
  static constexpr uchar clutter = 255;  ///< The label of whatever lies on no plane.

  std::vector<Plane> planes;
  cv::Mat1b labels;  ///< An index into `planes`, or `clutter`.
  cv::Mat1f depth;
};

/// What is known of a scene apart from its depth: masks at the depth map's size, or empty ones.
struct Sighted {
  cv::Mat1b things;   ///< They lie on no plane, and the planes run on behind them.
  cv::Mat1b support;  ///< It lies on the support, whatever the depth says.
};

/// The scene as it would be without whatever `hidden` covers (non-zero, at the depth map's size): the
/// surfaces round it continue behind it. `support`, where given, is planes[0].
Surfaces surfacesBehind(const Space& space, const cv::Mat1b& hidden, const std::optional<Plane>& support,
                        const Sighted& sighted = {});

}  // namespace restage
