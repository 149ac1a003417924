#pragma once

#include "imaging/shadow/ground.h"
#include "pipeline/staging/neighbourhood.h"

namespace restage {

/// The samples of the space's depth map that `figure` hides.
cv::Mat1b hiddenBy(const Figure& figure, const Space& space);

/// The surroundings of `figure`, by depth alone.
Setting roughSetting(const Figure& figure, const Space& space);

/// The same with its neighbours, and with the surface that it lies on as the selection model sees it.
Setting fullSetting(const Figure& figure, const Space& space, Neighbourhood& neighbourhood, const Job& job);

}  // namespace restage
