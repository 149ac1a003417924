#pragma once

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/job.h"

namespace restage {

/// Shares the rows of a picture of `size` among the cores, in runs, and checks `job` between them.
inline void forRows(const cv::Size& size, const Job& job, const std::function<void(const cv::Range&)>& work) {
  constexpr int pixelsPerRun = 1 << 16;
  const int runs = std::clamp(size.area() / pixelsPerRun, 1, std::max(1, size.height));
  const auto workUnlessStopped = [&](const cv::Range& some) {
    for (int64_t run = some.start; run < some.end && !job.stop.stop_requested(); ++run) {
      work(cv::Range(run * size.height / runs, (run + 1) * size.height / runs));
    }
  };
  cv::parallel_for_(cv::Range(0, runs), workUnlessStopped);
  job.check();
}

}  // namespace restage
