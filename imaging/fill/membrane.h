#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace restage::fill {

/// A wish that the value at `from` exceed that at `to` by `step`.
struct Spring {
  static constexpr int ground = -1;  ///< As `to`: a fixed zero.

  int from = 0;
  int to = ground;
  float stiffness = 1;
  cv::Vec4f step;
};

/// The values that strain `springs` least. `groups` numbers, from zero and without gaps, the small
/// neighbourhood that each value belongs to. If `rough`, a neighbourhood has one value.
std::vector<cv::Vec4f> relaxed(const std::vector<Spring>& springs, const std::vector<int>& groups,
                               bool rough);

}  // namespace restage::fill
