#pragma once

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <opencv2/core/hal/intrin.hpp>
#include "core/ramp.h"

namespace restage {

/// Bilinear, with the border continued outward.
template <class Pixel>
Pixel sampleLinear(const cv::Mat_<Pixel>& image, const cv::Point2d& at) {
  const double x = std::clamp(at.x, 0.0, image.cols - 1.0);
  const double y = std::clamp(at.y, 0.0, image.rows - 1.0);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const int right = std::min(left + 1, image.cols - 1);
  const int bottom = std::min(top + 1, image.rows - 1);
  const auto u = static_cast<float>(x - left);
  const auto v = static_cast<float>(y - top);
  return (image(top, left) * (1 - u) + image(top, right) * u) * (1 - v) +
         (image(bottom, left) * (1 - u) + image(bottom, right) * u) * v;
}

/// Keys' cubic weights for the four samples round a position `t` past the second.
inline std::array<float, 4> cubicWeights(float t) {
  constexpr float a = -0.75F;
  const float s = 1 - t;
  return {a * t * s * s, ((a + 2) * t - (a + 3)) * t * t + 1, ((a + 2) * s - (a + 3)) * s * s + 1,
          a * s * t * t};
}

/// Bicubic, so that detail survives, and zero within two samples of the border. It is held to the range of
/// the nearest samples, because in linear light a highlight would otherwise ring with a black rim.
inline cv::Vec4f sampleSharp(const cv::Mat4f& image, const cv::Point2f& at) {
  const int left = cvFloor(at.x) - 1;
  const int top = cvFloor(at.y) - 1;
  if (left < 0 || top < 0 || left + 3 >= image.cols || top + 3 >= image.rows) return {};
  const auto across = cubicWeights(at.x - static_cast<float>(left + 1));
  const auto down = cubicWeights(at.y - static_cast<float>(top + 1));
  const auto load = [&](int row, int column) { return cv::v_load(image(top + row, left + column).val); };

  cv::v_float32x4 sum = cv::v_setzero_f32();
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      sum = cv::v_muladd(load(row, column), cv::v_setall_f32(down[row] * across[column]), sum);
    }
  }
  const auto least = cv::v_min(cv::v_min(load(1, 1), load(1, 2)), cv::v_min(load(2, 1), load(2, 2)));
  const auto most = cv::v_max(cv::v_max(load(1, 1), load(1, 2)), cv::v_max(load(2, 1), load(2, 2)));
  cv::Vec4f result;
  cv::v_store(result.val, cv::v_min(cv::v_max(sum, least), most));
  return result;
}

/// Calls `visit(y, x)` for every sample of a picture of `size`, with rows shared among the cores.
template <class Visit>
void forEachSample(const cv::Size& size, const Visit& visit) {
  constexpr double samplesPerTask = 16384;
  const auto rows = [&](const cv::Range& range) {
    for (int y = range.start; y < range.end; ++y) {
      for (int x = 0; x < size.width; ++x) visit(y, x);
    }
  };
  cv::parallel_for_({0, size.height}, rows, std::max(1.0, size.area() / samplesPerTask));
}

}  // namespace restage
