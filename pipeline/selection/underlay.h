#pragma once

#include "pipeline/selection/prominence.h"
#include "pipeline/selection/sight.h"

namespace restage {

/// The cells of the level surface that the object at the cells `own` lies on, such as a board or a desk's
/// top. All zero if the model sees none.
cv::Mat1b underlayOf(const Sight& whole, const Prominence& prominence, const cv::Mat1b& own);

}  // namespace restage
