#pragma once

#include <ATen/core/Tensor.h>

#include "inference/diffusion.h"

namespace restage::inference {

/// The tokens of one picture.
struct Grid {
  int64_t rows = 0;
  int64_t columns = 0;

  int64_t tokens() const { return rows * columns; }
};

/// How a backbone numbers its tokens. The first three axes are the stream, the row and the column.
struct Positions {
  std::vector<int64_t> widths;  ///< The channels of a head that each axis turns.
  double theta = 10'000;
  double streamStep = 1;
  /// Rows and columns count from the picture's middle, and the text starts beyond its edge.
  bool centred = false;
  std::vector<double> textStep;  ///< From one token of the text to the next, on each axis.

  /// The rotary table of the text and then all `streams`, with the depth of `edit` and, if `warped`, its
  /// warp.
  at::Tensor table(int64_t textTokens, int64_t streams, Grid grid, const RopeEdit& edit, bool warped) const;
};

}  // namespace restage::inference
