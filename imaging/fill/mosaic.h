#pragma once

#include <array>

#include "imaging/fill/canvas.h"

namespace restage::fill {

/// The hole cut into cells, each filled from one copy. Copies are offered one by one, and a graph cut gives
/// each the cells in which it lowers the cost of seams and sources (Kwatra et al., "Graphcut textures",
/// 2003).
class Mosaic {
 public:
  static constexpr int unfilled = -1;

  explicit Mosaic(const Canvas& canvas);

  /// Lets `copy` take over cells within `area`.
  void offer(const Copy& copy, const cv::Rect& area);

  const std::vector<Copy>& copies() const { return copies_; }

  /// An index into copies(), or `unfilled`.
  int ownerAt(const cv::Point& pixel) const;

  /// What each cell costs, its seams included; zero away from the hole.
  cv::Mat1f costs() const;

  bool complete() const;

 private:
  /// The looks of a cell's pixels, row by row.
  using Swatch = Eigen::Array<float, 4, cellSide * cellSide>;

  /// A cell as one copy fills it.
  struct Filling {
    int owner = unfilled;
    float cost = 0;
    Swatch swatch = Swatch::Zero();
  };

  struct Cell {
    cv::Point corner;
    bool inHole = false;
    std::array<int, 2> next{-1, -1};  ///< The cells to the right and below, or negative.
    std::array<float, 2> seams{};     ///< What the border with each costs.
    Filling current;
    Filling offered;
  };

  Swatch swatchOf(int owner, const Cell& cell) const;
  Filling fillingOf(int owner, const Cell& cell) const;
  float seam(const Cell& a, const Filling& ofA, const Cell& b, const Filling& ofB) const;
  std::vector<int> winnings(const std::vector<int>& contested) const;

  const Canvas& canvas_;
  cv::Mat1i index_;  ///< Into cells_, or negative.
  std::vector<Cell> cells_;
  std::vector<Copy> copies_;
};

}  // namespace restage::fill
