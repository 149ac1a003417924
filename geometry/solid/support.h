#pragma once

#include <optional>

#include "geometry/solid/closeup.h"

namespace restage::fitting {

/// How an object is held up.
struct Footing {
  std::optional<Plane> support;
  bool touchesInView = false;  ///< False where there is no support, or the base is hidden or out of frame.
};

/// `own` is the object's own inverse depth. In a space without a floor nothing has a support.
Footing findFooting(const Space& space, const Closeup& closeup, const cv::Mat1f& own);

}  // namespace restage::fitting
