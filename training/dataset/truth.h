#pragma once

#include "training/dataset/set.h"

namespace restage::dataset {

/// What a set's camera sees at the centres of its pixels.
struct Truth {
  explicit Truth(const Set& set);

  /// The share of an object that others hide.
  double hidden(size_t index) const;
  /// Whether it keeps clear of the frame's edge, and is large enough to edit.
  bool framed(size_t index) const;

  cv::Mat1f depth;                ///< Zero where there is nothing.
  std::vector<cv::Mat1b> masks;   ///< Of each object's visible pixels.
  std::vector<cv::Mat1b> wholes;  ///< As if nothing hid it.
};

/// A set before and after an edit.
struct Pair {
  std::string kind;
  Set before, after;
  std::vector<size_t> changed;  ///< The indices of objects. The first is the case's own, even in an orbit.
  cv::Point2d around;           ///< Of an orbit.
  double yaw = 0, pitch = 0;
};

/// An edit of one of `kinds` to the object at `index` that shows in the picture, if one is found.
std::optional<Pair> anyPair(const Set& set, size_t index, const std::vector<std::string>& kinds, Dice& dice);

/// A pixel as far inside `mask` as any.
cv::Point deepestIn(const cv::Mat1b& mask);

}  // namespace restage::dataset
