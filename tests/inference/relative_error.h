#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace restage::inference {

/// The norm of the difference over the norm of the reference, of which `samples` has every `stride`th value.
inline double relativeError(const std::vector<float>& values, const std::vector<double>& samples,
                            size_t stride) {
  EXPECT_EQ((values.size() + stride - 1) / stride, samples.size());
  double difference = 0;
  double norm = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    difference = std::hypot(difference, values.at(i * stride) - samples[i]);
    norm = std::hypot(norm, samples[i]);
  }
  return difference / norm;
}

}  // namespace restage::inference
