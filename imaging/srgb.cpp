#include "imaging/srgb.h"

#include <array>
#include <cmath>
#include <opencv2/core/hal/intrin.hpp>

#include "imaging/photo/rows.h"

namespace restage {
namespace {

/// Fine enough that every 8-bit value comes back from linear light as itself.
constexpr int tableSteps = 16383;

std::array<uchar, tableSteps + 1> makeByteTable() {
  std::array<uchar, tableSteps + 1> table{};
  for (int i = 0; i <= tableSteps; ++i) {
    table[i] = cv::saturate_cast<uchar>(255 * srgbFromLinear(static_cast<float>(i) / tableSteps));
  }
  return table;
}

template <class Result, class Function>
cv::Mat_<Result> mapped(const cv::Mat4f& image, const Function& function) {
  cv::Mat_<Result> result(image.size());
  forRows(image.size(), {}, [&](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y)
      std::transform(image[y], image[y] + image.cols, result[y], function);
  });
  return result;
}

template <float (*curve)(float)>
cv::Mat4f throughCurve(const cv::Mat4f& image) {
  return mapped<cv::Vec4f>(image, [](const cv::Vec4f& pixel) {
    return cv::Vec4f(curve(pixel[0]), curve(pixel[1]), curve(pixel[2]), pixel[3]);
  });
}

}  // namespace

float srgbFromLinear(float value) {
  const float size = std::abs(value);
  return size <= 0.0031308F ? 12.92F * value
                            : std::copysign(1.055F * std::pow(size, 1 / 2.4F) - 0.055F, value);
}

float linearFromSrgb(float value) {
  const float size = std::abs(value);
  return size <= 0.04045F ? value / 12.92F : std::copysign(std::pow((size + 0.055F) / 1.055F, 2.4F), value);
}

cv::Mat4b toSrgb(const LinearImage& image) {
  static const auto table = makeByteTable();
  return mapped<cv::Vec4b>(image, [](const cv::Vec4f& pixel) {
    const float scale = pixel[3] > 0 ? tableSteps / pixel[3] : 0;
    const cv::v_float32x4 scaled =
        cv::v_mul(cv::v_load(pixel.val), cv::v_float32x4(scale, scale, scale, 255));
    const cv::v_float32x4 top(tableSteps, tableSteps, tableSteps, 255);
    // The floor is applied to integers, so that NaN cannot index outside the table.
    std::array<int, 4> at{};
    cv::v_store(at.data(), cv::v_max(cv::v_round(cv::v_min(scaled, top)), cv::v_setzero_s32()));
    return cv::Vec4b(table[at[0]], table[at[1]], table[at[2]], at[3]);
  });
}

cv::Mat3b overGrey(const LinearImage& image) {
  if (image.empty()) return {};
  const float grey = linearFromSrgb(128.F / 255);
  LinearImage opaque = image.clone();
  for (cv::Vec4f& pixel : std::span(opaque[0], opaque.total()))
    pixel += cv::Vec4f(grey, grey, grey, 1) * (1 - pixel[3]);
  cv::Mat3b result;
  cv::cvtColor(toSrgb(opaque), result, cv::COLOR_RGBA2RGB);
  return result;
}

cv::Mat4f toPerceptual(const LinearImage& image) {
  return throughCurve<srgbFromLinear>(image);
}

LinearImage fromPerceptual(const cv::Mat4f& image) {
  return throughCurve<linearFromSrgb>(image);
}

}  // namespace restage
