#pragma once

#include "geometry/surfaces.h"

namespace restage {

/// The inverse depth of `plane` at each pixel of `camera`; negative past its horizon.
cv::Mat1f nearnessOf(const Plane& plane, const Camera& camera);

/// The large planes of a map of inverse depth, found among its `visible` pixels; all others are clutter.
/// The first is `support`, where given, refitted to the map. The result has no depth.
Surfaces findPlanes(const cv::Mat1f& nearness, const cv::Mat1b& visible, const Camera& camera,
                    const std::optional<Plane>& support);

}  // namespace restage
