#pragma once

#include "imaging/fill/blend.h"

namespace restage::fill {

/// Pieces chosen on a canvas, and the picture, of any size, that they are painted from and into.
struct Painting {
  const std::vector<Piece>& pieces;
  cv::Size canvas;
  cv::Size size;
  const Fill::Source& source;
  const Mask& hole;
};

/// Paints the hole into `result`, which covers its bounds.
void paint(const Painting& painting, LinearImage& result, const Job& job);

}  // namespace restage::fill
