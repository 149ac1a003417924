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
constexpr float edgeCost = 5;      // the most that a jump costs, so that hard shadows keep their edges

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

/// Sets `along` to what reaches each sample from both ends of its line, given what reaches it from `across`.
/// There are `lines` lines of `length` samples; the strides are in the volumes.
void passMessages(const Volume& costs, const Volume& across, Volume& along, int lines, int lineStride,
                  int length, int stride) {
  cv::parallel_for_({0, lines}, [&](const cv::Range& range) {
    for (int line = range.start; line < range.end; ++line) {
      Costs message = Costs::Zero();
      for (int i = 0, index = line * lineStride; i < length; ++i, index += stride) {
        along[index] = message;
        message = arriving(costs[index] + across[index] * 0.8F + message);
      }
      message.setZero();
      for (int i = 0, index = line * lineStride + (length - 1) * stride; i < length; ++i, index -= stride) {
        along[index] += message;
        message = arriving(costs[index] + across[index] * 0.8F + message);
      }
    }
  });
}

}  // namespace

cv::Mat1f smoothestLevels(const cv::Size& size, const std::function<LevelCosts(int, int)>& costsAt,
                          const Job& job) {
  Volume costs(size.area());
  forEachSample(size, [&](int y, int x) { costs[y * size.width + x] = Costs(costsAt(y, x).data()); });
  job.check();
  Volume horizontal(costs.size(), Costs::Zero());
  Volume vertical = horizontal;
  for (int round = 0; round < 2; ++round) {
    passMessages(costs, vertical, horizontal, size.height, size.width, size.width, 1);
    job.check();
    passMessages(costs, horizontal, vertical, size.width, 1, size.height, size.width);
    job.check();
  }

  const Costs densities =
      Costs::NullaryExpr([](Eigen::Index level) { return densityOf(static_cast<int>(level)); });
  cv::Mat1f result(size);
  forEachSample(size, [&](int y, int x) {
    const int index = y * size.width + x;
    const Costs total = costs[index] + horizontal[index] + vertical[index];
    const Costs belief = ((total.minCoeff() - total) / 0.7F).max(-30.0F).exp();
    result(y, x) = (belief * densities).sum() / belief.sum();
  });
  return result;
}

}  // namespace restage
