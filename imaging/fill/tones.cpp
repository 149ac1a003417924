#include "imaging/fill/tones.h"

#include <cmath>
#include <span>

namespace restage::fill {
namespace {

constexpr float toe = 0.025F;        // the scale is about linear below this
constexpr float alphaSlack = 2e-3F;  // resampling must not make opaque pixels translucent

}  // namespace

Tones tonesOf(const LinearImage& image) {
  Tones tones = image.clone();
  for (int y = 0; y < tones.rows; ++y) {
    for (cv::Vec4f& pixel : std::span(tones[y], tones.cols))
      for (int c = 0; c < 3; ++c) pixel[c] = std::copysign(std::log(1 + std::abs(pixel[c]) / toe), pixel[c]);
  }
  return tones;
}

cv::Vec4f linearOf(const cv::Vec4f& tone) {
  if (tone[3] < alphaSlack) return {};
  cv::Vec4f pixel(0, 0, 0, tone[3] > 1 - alphaSlack ? 1 : tone[3]);
  for (int c = 0; c < 3; ++c) pixel[c] = std::copysign(toe * (std::exp(std::abs(tone[c])) - 1), tone[c]);
  return pixel;
}

}  // namespace restage::fill
