#pragma once

#include <algorithm>

namespace restage {

/// 0 up to `low`, 1 from `high`, and smooth between.
inline float ramp(double value, double low, double high) {
  const auto t = static_cast<float>(std::clamp((value - low) / (high - low), 0.0, 1.0));
  return t * t * (3 - 2 * t);
}

}  // namespace restage
