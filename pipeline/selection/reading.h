#pragma once

#include <vector>

#include "core/raster.h"

namespace restage {

/// One answer of the selection model to what a prompt means, on its coarse grid of cells.
struct Reading {
  cv::Rect area;       ///< The part of the photo that `logits` spans.
  cv::Mat1f logits;    ///< Positive on the object.
  double quality = 0;  ///< The overlap with the true mask that the model expects.
  /// From 0 to 1: how little the object changes with the threshold. It is low for a group of things and for
  /// a thing with some of its background.
  double firmness = 0;

  cv::Mat1b cells() const { return logits > 0; }
  int size() const { return cv::countNonZero(cells()); }

  bool covers(const cv::Point2d& pixel) const { return logits(cellAt(pixel)) > 0; }

  cv::Point cellAt(const cv::Point2d& pixel) const;
  cv::Point2d pixelAt(const cv::Point2d& cell) const;
  /// The longer side of a cell, in pixels.
  double cellSize() const;

  /// Round `some` of the cells, in pixels; empty if there are none.
  cv::Rect2d boundsOf(const cv::Mat1b& some) const;
  cv::Rect2d bounds() const { return boundsOf(cells()); }

  /// The same with `some` of the cells taken off the object.
  Reading without(const cv::Mat1b& some) const;

  /// The logits over `part` of the photo resized to `size`.
  cv::Mat1f over(const cv::Rect& part, const cv::Size& size) const;

  /// The object at full size, with hard edges.
  Mask outline() const;
};

/// `reading` without pinholes, and without doubtful pieces apart from those at the pixels `inside`.
/// Its firmness is measured on what is left.
Reading cleaned(Reading reading, const std::vector<cv::Point2d>& inside);

/// The share of the non-zero cells of `mask` that `other` covers too; 0 if there are none.
double shareIn(const cv::Mat1b& mask, const cv::Mat1b& other);

/// Intersection over union.
double overlap(const cv::Mat1b& mask, const cv::Mat1b& other);

/// How far each cell is from a zero one of `mask`, or from its border.
cv::Mat1f depthWithin(const cv::Mat1b& mask);

/// The cell that lies deepest within the non-zero ones of `mask`.
cv::Point heartOf(const cv::Mat1b& mask);

}  // namespace restage
