#pragma once

#include <array>
#include <functional>
#include <opencv2/core.hpp>

#include "core/job.h"

namespace restage {

inline constexpr int levelCount = 40;
using LevelCosts = std::array<float, levelCount>;

/// The density that a level stands for. Steps are finest where shadows are faint.
constexpr float densityOf(int level) {
  const auto step = static_cast<float>(level);
  return step * (0.025F + 0.0018F * step);
}

/// For every sample, the density that best balances its own costs against differences from its neighbours
/// (belief propagation along rows and columns in turn).
cv::Mat1f smoothestLevels(const cv::Size& size, const std::function<LevelCosts(int y, int x)>& costsAt,
                          const Job& job);

}  // namespace restage
