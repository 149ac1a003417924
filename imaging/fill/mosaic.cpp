#include "imaging/fill/mosaic.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/imgproc/detail/gcgraph.hpp>

namespace restage::fill {
namespace {

constexpr int overlap = 3;  // pixels by which cells reach past the hole, so that its edge is a seam too
constexpr float unfilledCost = 400;
constexpr float barredCost = 1e5F;
constexpr float mostCreaseCost = 20;  // of a seam where two planes meet, and an edge is expected
constexpr float mismatchCost = 2.5F;
constexpr float leastSeamCost = 0.15F;  // keeps copies large where every seam is faint

/// A broken line shows far more than many small differences in grain.
float visibility(float difference) {
  constexpr float striking = 4;
  constexpr float glaring = 12;
  return difference + difference * std::min(difference, glaring) / striking;
}

const cv::Point toCentre(cellSide / 2, cellSide / 2);

cv::Point withinCell(int index) {
  return {index % cellSide, index / cellSide};
}

}  // namespace

Mosaic::Mosaic(const Canvas& canvas)
    : canvas_(canvas),
      index_((canvas.hole.rows - 1) / cellSide + 1, (canvas.hole.cols - 1) / cellSide + 1, -1) {
  const cv::Mat1b covered = spread(canvas.hole, overlap) & (canvas.hole | canvas.usable);
  for (int y = 0; y < index_.rows; ++y) {
    for (int x = 0; x < index_.cols; ++x) {
      const cv::Rect area =
          cv::Rect(x * cellSide, y * cellSide, cellSide, cellSide) & frameOf(covered.size());
      if (cv::countNonZero(covered(area)) == 0) continue;
      const int index = index_(y, x) = static_cast<int>(cells_.size());
      if (x > 0 && index_(y, x - 1) >= 0) cells_[index_(y, x - 1)].next[0] = index;
      if (y > 0 && index_(y - 1, x) >= 0) cells_[index_(y - 1, x)].next[1] = index;
      Cell& cell = cells_.emplace_back();
      cell.corner = area.tl();
      cell.inHole = cv::countNonZero(canvas.hole(area)) > 0;
      cell.current.cost = unfilledCost;
    }
  }
}

Mosaic::Swatch Mosaic::swatchOf(int owner, const Cell& cell) const {
  const Copy& copy = copies_[owner];
  Swatch swatch;
  for (int i = 0; i < swatch.cols(); ++i)
    swatch.col(i) = lookBetween(canvas_.looks, copy.source(cell.corner + withinCell(i))) + copy.relight;
  return swatch;
}

Mosaic::Filling Mosaic::fillingOf(int owner, const Cell& cell) const {
  const cv::Point centre = cell.corner + toCentre;
  const auto cost = canvas_.cost(copies_[owner], canvas_.contains(centre) ? centre : cell.corner);
  Filling filling{owner, barredCost, swatchOf(owner, cell)};
  if (!cost) return filling;
  float mismatch = 0;
  for (int i = 0; i < filling.swatch.cols(); ++i) {
    const cv::Point pixel = cell.corner + withinCell(i);
    if (!canvas_.contains(pixel)) continue;
    const float excess =
        (filling.swatch.col(i) - lookAt(canvas_.looks, pixel)).square().sum() - canvas_.leeway(pixel);
    mismatch += excess * canvas_.trust(pixel) * canvas_.trust(pixel);
  }
  filling.cost = std::min(*cost + mismatchCost * visibility(std::sqrt(std::max(mismatch, 0.F)) / cellSide),
                          unfilledCost - 1);
  return filling;
}

float Mosaic::seam(const Cell& a, const Filling& ofA, const Cell& b, const Filling& ofB) const {
  if (ofA.owner == ofB.owner || ofA.owner == unfilled || ofB.owner == unfilled) return 0;
  const auto difference = [&](const Cell& cell, const Swatch& swatch, int owner) {
    if (owner == cell.current.owner) return (swatch - cell.current.swatch).matrix().norm();
    if (owner == cell.offered.owner) return (swatch - cell.offered.swatch).matrix().norm();
    return (swatch - swatchOf(owner, cell)).matrix().norm();
  };
  const float cost = (difference(a, ofA.swatch, ofB.owner) + difference(b, ofB.swatch, ofA.owner)) / cellSide;
  const uchar first = canvas_.labels(a.corner), second = canvas_.labels(b.corner);
  const bool crease = first != second && std::max(first, second) != Surfaces::clutter;
  return leastSeamCost + std::min(2 * visibility(cost / 2), crease ? mostCreaseCost : unfilledCost / 4);
}

/// Those of the `contested` cells that are better with what they are offered: one expansion move of
/// Boykov, Veksler and Zabih (2001). Cells on the sink's side change.
std::vector<int> Mosaic::winnings(const std::vector<int>& contested) const {
  cv::detail::GCGraph<float> graph(contested.size(), 4 * contested.size() + 2);
  std::vector<int> vertices(cells_.size(), -1);
  for (const int index : contested) {
    vertices[index] = graph.addVtx();
    graph.addTermWeights(vertices[index], cells_[index].offered.cost, cells_[index].current.cost);
  }
  // The solver refuses a graph without edges.
  const int idle = graph.addVtx();
  graph.addEdges(idle, graph.addVtx(), 0, 0);

  for (size_t index = 0; index < cells_.size(); ++index) {
    const Cell& a = cells_[index];
    for (int side = 0; side < 2; ++side) {
      if (a.next[side] < 0) continue;
      const Cell& b = cells_[a.next[side]];
      const int first = vertices[index];
      const int second = vertices[a.next[side]];
      const float neither = a.seams[side];
      const float onlyFirst = first < 0 ? 0 : seam(a, a.offered, b, b.current);
      const float onlySecond = second < 0 ? 0 : seam(a, a.current, b, b.offered);
      if (first >= 0 && second >= 0) {
        const float coupling = std::max(0.F, onlyFirst + onlySecond - neither) / 2;
        graph.addTermWeights(first, (onlyFirst - onlySecond - neither) / 2, 0);
        graph.addTermWeights(second, (onlySecond - onlyFirst - neither) / 2, 0);
        graph.addEdges(first, second, coupling, coupling);
      } else if (first >= 0 || second >= 0) {
        graph.addTermWeights(std::max(first, second), onlyFirst + onlySecond, neither);
      }
    }
  }
  graph.maxFlow();
  std::vector<int> won = contested;
  std::erase_if(won, [&](int index) { return graph.inSourceSegment(vertices[index]); });
  return won;
}

void Mosaic::offer(const Copy& copy, const cv::Rect& area) {
  const int owner = static_cast<int>(copies_.size());
  copies_.push_back(copy);
  std::vector<int> contested;
  for (size_t index = 0; index < cells_.size(); ++index) {
    Cell& cell = cells_[index];
    cell.offered.owner = unfilled;
    if (!area.contains(cell.corner)) continue;
    cell.offered = fillingOf(owner, cell);
    if (cell.offered.cost < barredCost) contested.push_back(static_cast<int>(index));
  }
  const std::vector<int> won = winnings(contested);
  if (won.empty()) {
    copies_.pop_back();
    return;
  }
  for (const int index : won) cells_[index].current = cells_[index].offered;
  for (Cell& a : cells_) {
    for (int side = 0; side < 2; ++side) {
      if (a.next[side] < 0) continue;
      const Cell& b = cells_[a.next[side]];
      if (a.current.owner == owner || b.current.owner == owner)
        a.seams[side] = seam(a, a.current, b, b.current);
    }
  }
}

int Mosaic::ownerAt(const cv::Point& pixel) const {
  const int index = index_(pixel.y / cellSide, pixel.x / cellSide);
  return index < 0 ? unfilled : cells_[index].current.owner;
}

cv::Mat1f Mosaic::costs() const {
  cv::Mat1f costs(index_.size(), 0.F);
  for (const Cell& cell : cells_)
    costs(cell.corner.y / cellSide, cell.corner.x / cellSide) =
        cell.current.cost + cell.seams[0] + cell.seams[1];
  return costs;
}

bool Mosaic::complete() const {
  return std::ranges::none_of(cells_,
                              [](const Cell& cell) { return cell.inHole && cell.current.owner == unfilled; });
}

}  // namespace restage::fill
