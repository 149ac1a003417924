#pragma once

#include "imaging/draft/figure.h"

namespace restage {

/// The pose in which `figure` shows as `target`, which may leave out what hides it. It turns or changes its
/// real size only where that fits clearly better than sliding.
Pose poseToMatch(const Figure& figure, const Space& space, const Mask& target, const Job& job = {});

}  // namespace restage
