#pragma once

#include "pipeline/selection/reading.h"

namespace restage {

/// `reading` without the gaps that the model half closes in openwork, as between a chair's slats: cells that
/// it doubts, and that have a colour of the surroundings which the rest of the object lacks. `picture` shows
/// the reading's area on its grid.
Reading withGaps(const Reading& reading, const cv::Mat3b& picture);

}  // namespace restage
