#pragma once

#include "core/raster.h"

namespace restage::fill {

/// The coverage, within `hidden`, of an object of which only `visible` shows. Its outline runs on from where
/// it disappears: straight edges straight, up to a corner, and curved ones in a curve. Both masks hold 0 or
/// 255.
cv::Mat1b coverageBehind(const cv::Mat1b& visible, const cv::Mat1b& hidden);

}  // namespace restage::fill
