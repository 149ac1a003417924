#pragma once

#include <chrono>

#include "core/job.h"
#include "inference/diffusion.h"

namespace restage {

/// Words an engine's progress through several runs, with the time that is left.
class Pace {
 public:
  Pace(const Job& job, int runs, int steps) : job_(job), runs_(runs), steps_(steps) {}

  void report(inference::Watcher::Phase phase, double fraction);
  void nextRun() { ++run_; }

 private:
  using Clock = std::chrono::steady_clock;

  const Job& job_;
  int runs_;
  int steps_;
  int run_ = 0;
  std::optional<std::pair<Clock::time_point, double>> start_;  ///< When denoising was first seen to advance.
};

}  // namespace restage
