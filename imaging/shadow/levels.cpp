#include "imaging/shadow/levels.h"

#include <Eigen/Core>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "imaging/draft/sampling.h"

namespace restage {
namespace {

using Costs = Eigen::Array<float, levelCount, 1>;
using Volume = std::vector<Costs>;

constexpr float stepCost = 0.45F;  // for each level between two neighbours
constexpr float edgeCost = 6;      // the most that a jump costs, so that hard shadows keep their edges

/// The least cost of reaching each level from a neighbour whose path costs are `before`.
Costs arriving(const Costs& before) {
  Costs best = (before - before.minCoeff()).min(edgeCost);
  const auto reach = [&]<int By>() {
    const Costs stepped = best + stepCost * By;
    best.head<levelCount - By>() = best.head<levelCount - By>().min(stepped.tail<levelCount - By>());
    best.tail<levelCount - By>() = best.tail<levelCount - By>().min(stepped.head<levelCount - By>());
  };
  reach.operator()<1>();
  reach.operator()<2>();
  reach.operator()<4>();
  reach.operator()<8>();
  return best;
}

/// The sum of what reaches each sample along the four paths that a scan in `direction` (1 or -1) can follow.
Volume sweep(const Volume& costs, const cv::Size& size, int direction) {
  Volume sum(costs.size(), Costs::Zero());
  for (const cv::Point& step : {cv::Point(1, 0), cv::Point(-1, 1), cv::Point(0, 1), cv::Point(1, 1)}) {
    Volume previous(size.width + 2, Costs::Zero());
    Volume current = previous;
    for (int row = 0; row < size.height; ++row) {
      for (int column = 0; column < size.width; ++column) {
        const int scanned = row * size.width + column;
        const int index = direction > 0 ? scanned : size.area() - 1 - scanned;
        const Costs message = arriving((step.y == 0 ? current : previous)[column + 1 - step.x]);
        sum[index] += message;
        current[column + 1] = costs[index] + message;
      }
      std::swap(previous, current);
    }
  }
  return sum;
}

}  // namespace

cv::Mat1f smoothestLevels(const cv::Size& size, const std::function<LevelCosts(int, int)>& costsAt,
                          const Job& job) {
  Volume costs(size.area());
  forEachSample(size, [&](int y, int x) { costs[y * size.width + x] = Costs(costsAt(y, x).data()); });
  job.check();
  std::array<Volume, 2> sweeps;
  cv::parallel_for_({0, 2}, [&](const cv::Range& range) {
    for (int i = range.start; i < range.end; ++i) sweeps[i] = sweep(costs, size, 1 - 2 * i);
  });
  job.check();

  const Costs densities =
      Costs::NullaryExpr([](Eigen::Index level) { return densityOf(static_cast<int>(level)); });
  cv::Mat1f result(size);
  forEachSample(size, [&](int y, int x) {
    const int index = y * size.width + x;
    const Costs total = costs[index] + sweeps[0][index] + sweeps[1][index];
    const Costs belief = ((total.minCoeff() - total) / 2).max(-30.0F).exp();
    result(y, x) = (belief * densities).sum() / belief.sum();
  });
  return result;
}

}  // namespace restage
