#pragma once

#include "geometry/space/swatches.h"
#include "geometry/space/view.h"

namespace restage::fitting {

struct Grain {
  std::optional<ViewHint> hint;
  bool faceOn = false;  ///< Whether it is coarse, and not squeezed at all.
};

/// Carpet, concrete and asphalt have a grain without a direction, so the way that it is squeezed in the
/// picture shows the view. There is no hint if the ground's `swatches` have a direction of their own, or no
/// grain at all.
Grain readGrain(const std::vector<Swatch>& swatches, const cv::Size& frame, const Job& job);

}  // namespace restage::fitting
