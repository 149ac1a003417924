#pragma once

#include "geometry/camera.h"
#include "imaging/fill/lines.h"

namespace restage::fill {

/// The horizon of `plane`, as the line whose product with a pixel is proportional to the inverse depth there.
/// Where `lines`, which lie on the plane, vanish within a few degrees of it, it is moved to meet them.
cv::Vec3f horizonOf(const Plane& plane, const std::vector<Line>& lines, const Camera& camera);

}  // namespace restage::fill
