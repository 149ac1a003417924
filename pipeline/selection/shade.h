#pragma once

#include "pipeline/selection/reading.h"

namespace restage {

/// `reading`, or the one among `others` that is the same without its shadow. `picture` shows their area on
/// their grid.
Reading withoutShadow(const Reading& reading, const std::vector<Reading>& others, const cv::Mat3b& picture);

}  // namespace restage
