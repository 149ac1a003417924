#pragma once

#include "imaging/fill/blend.h"

namespace restage::fill {

/// The task's image with `pieces`, which were laid out at `canvasSize`, copied into its hole at full size.
LinearImage painted(const FillTask& task, const std::vector<Piece>& pieces, const cv::Size& canvasSize,
                    const Job& job);

}  // namespace restage::fill
