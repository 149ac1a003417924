#pragma once

#include "inference/kernels/lanes.h"

namespace restage::inference::kernels {

/// Attention's softmax for one query, a tile of keys at a time. Weights are relative to its `peak` score.
struct Tally {
  float peak = -1e30F;
  float total = 0;

  /// Turns `count` scores into weights, `Count` at a time; for fewer than `lanes`, those are in fp32. If they
  /// raise the peak, what has been `gathered` is scaled down to it.
  template <int Count>
  RESTAGE_INLINE void weigh(const float* scores, int64_t count, float scale, float* gathered, int64_t width,
                            Row weights) {
    using Vector = Lanes<float, Count>::Type;
    Vector largest = load<Count>(scores);
    for (int64_t i = Count; i < count; i += Count) largest = larger(largest, load<Count>(scores + i));
    if (const float higher = largestOf(largest) * scale; higher > peak) {
      const Vector shrink = powerOfTwo(Vector{} + (peak - higher));
      *this = {higher, total * shrink[0]};
      for (int64_t i = 0; i < width; i += Count) store(gathered + i, load<Count>(gathered + i) * shrink);
    }
    const float highest = peak;
    Vector sum{};
    for (int64_t i = 0; i < count; i += Count) {
      // Far below the peak a weight counts for nothing, and its products would be slow denormals.
      const Vector weight = powerOfTwo(larger(load<Count>(scores + i) * scale - highest, Vector{} - 60));
      sum += weight;
      if constexpr (Count == lanes) {
        weights.set(i, weight);
      } else {
        store(static_cast<float*>(weights.data) + i, weight);
      }
    }
    total += sumOf(sum);
  }

  /// Writes the mean of what was gathered from all keys.
  RESTAGE_INLINE void conclude(const float* gathered, int64_t width, Row result) const {
    const float scale = 1 / total;
    for (int64_t i = 0; i < width; i += lanes) result.set(i, load(gathered + i) * scale);
  }
};

}  // namespace restage::inference::kernels
