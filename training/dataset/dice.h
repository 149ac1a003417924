#pragma once

#include <opencv2/core.hpp>

namespace restage::dataset {

/// Random choices that depend on the seed and the stream's number alone.
class Dice {
 public:
  Dice(uint64_t seed, uint64_t stream) : rng_(scrambled(scrambled(seed) + stream)) {}

  double between(double low, double high) { return rng_.uniform(low, high); }
  double around(double reach) { return between(-reach, reach); }
  /// Even on a logarithmic scale.
  double factor(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
  int below(size_t count) { return rng_.uniform(0, static_cast<int>(count)); }
  bool chance(double share) { return between(0, 1) < share; }
  template <class Range>
  const auto& oneOf(const Range& range) {
    return range[below(range.size())];
  }
  void fill(cv::Mat& values) { rng_.fill(values, cv::RNG::NORMAL, 0, 1); }

 private:
  /// SplitMix64's step, since neighbouring seeds would start OpenCV's generator off alike.
  static uint64_t scrambled(uint64_t x) {
    x += 0x9E3779B97F4A7C15;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
  }

  cv::RNG rng_;
};

}  // namespace restage::dataset
