#pragma once

#include "inference/weights/config.h"

namespace restage::inference {

/// The noise levels of flow matching, as a pipeline's scheduler_config.json sets them.
class Schedule {
 public:
  explicit Schedule(const std::filesystem::path& pipeline);
  /// Levels with a fixed shift.
  explicit Schedule(double shift) : fixedShift_(shift) {}

  /// How far the config shifts the levels towards noise for a target of that many tokens.
  double mu(int64_t tokens) const;
  /// One level for each step, from 1 down.
  std::vector<float> sigmas(int steps, double mu) const;

 private:
  explicit Schedule(const Config& config);

  double baseTokens_ = 0, mostTokens_ = 1, baseMu_ = 0, mostMu_ = 0;
  double fixedShift_;  ///< Zero where it follows mu.
  double last_ = 0;    ///< Zero where the last level is left as it falls.
};

}  // namespace restage::inference
