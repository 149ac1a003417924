#pragma once

#include "imaging/fill/copy.h"

namespace restage::fill {

/// How unlike the other `usable` pixels with its label each pixel is, from 0 to 1. `looks` are in tones.
cv::Mat1f rarityOf(const Looks& looks, const cv::Mat1b& labels, const cv::Mat1b& usable);

}  // namespace restage::fill
