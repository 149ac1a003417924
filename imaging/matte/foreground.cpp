#include "imaging/matte/foreground.h"

#include <algorithm>
#include <array>

namespace restage {
namespace {

constexpr float smoothness = 0.005F;  // between neighbours of equal coverage
constexpr float perAlphaStep = 0.3F;  // and more across a change in coverage
constexpr int coarsest = 8, coarseRounds = 8, fineRounds = 4;

struct Layers {
  cv::Mat4f front;
  cv::Mat4f back;
};

/// Gives each pixel the two colours that best mix to its own and stay near its neighbours'.
void relax(const LinearImage& image, const cv::Mat1f& alpha, Layers& layers) {
  const std::array<cv::Point, 4> steps{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      const float a = alpha(y, x), b = 1 - a;
      float pull = 0;
      cv::Vec4f front = image(y, x) * a, back = image(y, x) * b;
      for (const cv::Point& step : steps) {
        const cv::Point next(std::clamp(x + step.x, 0, image.cols - 1),
                             std::clamp(y + step.y, 0, image.rows - 1));
        const float weight = smoothness + perAlphaStep * std::abs(alpha(next) - a);
        pull += weight;
        front += layers.front(next) * weight;
        back += layers.back(next) * weight;
      }
      const float inverse = 1 / (pull * (a * a + b * b + pull));
      layers.front(y, x) = a == 1 ? image(y, x) : (front * (b * b + pull) - back * (a * b)) * inverse;
      layers.back(y, x) = a == 0 ? image(y, x) : (back * (a * a + pull) - front * (a * b)) * inverse;
    }
  }
}

Layers layersOf(const LinearImage& image, const cv::Mat1f& alpha) {
  const bool last = std::max(image.cols, image.rows) <= coarsest;
  Layers layers{image.clone(), image.clone()};
  if (!last) {
    const cv::Size half((image.cols + 1) / 2, (image.rows + 1) / 2);
    const Layers coarse = layersOf(resized(image, half), resized(alpha, half));
    layers = {resized(coarse.front, image.size()), resized(coarse.back, image.size())};
  }
  for (int round = 0; round < (last ? coarseRounds : fineRounds); ++round) relax(image, alpha, layers);
  return layers;
}

}  // namespace

cv::Mat4f foregroundOf(const LinearImage& image, const cv::Mat1f& alpha) {
  cv::Mat4f front = layersOf(image, alpha).front;
  // Where the coverage is off, unmixing overshoots to colours that no surface has.
  std::ranges::transform(front, image, front.begin(), [](cv::Vec4f own, const cv::Vec4f& seen) {
    for (int c = 0; c < 4; ++c) own[c] = std::clamp(own[c], std::min(seen[c], 0.F), std::max(seen[c], 1.F));
    return own;
  });
  return front;
}

}  // namespace restage
