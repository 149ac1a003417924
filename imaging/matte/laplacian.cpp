#include "imaging/matte/laplacian.h"

#include <array>
#include <opencv2/imgproc.hpp>

#include <utility>

namespace restage {
namespace {

constexpr int members = 9;
constexpr int rounds = 16;
/// Differences below these are grain: a share of the brightness, and a floor for the shadows.
constexpr float relativeGrain = 0.012F, leastGrain = 0.001F;

/// A window's colours less their mean, and the same through the inverse of their covariance.
struct Window {
  std::array<int, members> at;
  std::array<cv::Vec3f, members> offsets;
  cv::Matx33f precision;
};

Window windowAt(const cv::Mat3f& colours, const cv::Point& centre) {
  Window window;
  cv::Vec3f mean;
  for (int i = 0; i < members; ++i) {
    const cv::Point pixel = centre + cv::Point(i % 3 - 1, i / 3 - 1);
    window.at[i] = pixel.y * colours.cols + pixel.x;
    window.offsets[i] = colours(pixel);
    mean += colours(pixel) / members;
  }
  const double grain = leastGrain + relativeGrain * cv::norm(mean);
  cv::Matx33d scatter = cv::Matx33d::eye() * (members * grain * grain);
  for (cv::Vec3f& offset : window.offsets) {
    offset -= mean;
    scatter += cv::Matx33d(offset * offset.t());
  }
  window.precision = scatter.inv();
  return window;
}

/// The matting Laplacian times `values`: in each window, what the best affine function of colour leaves over.
cv::Mat1f misfitOf(const std::vector<Window>& windows, const cv::Mat1f& values) {
  cv::Mat1f misfit(values.size(), 0.F);
  const float* in = values[0];
  float* out = misfit[0];
  for (const Window& window : windows) {
    float mean = 0;
    cv::Vec3f moment;
    for (int i = 0; i < members; ++i) {
      mean += in[window.at[i]] / members;
      moment += window.offsets[i] * in[window.at[i]];
    }
    const cv::Vec3f slope = window.precision * moment;
    for (int i = 0; i < members; ++i)
      out[window.at[i]] += in[window.at[i]] - mean - slope.dot(window.offsets[i]);
  }
  return misfit;
}

}  // namespace

cv::Mat1f alongColours(const cv::Mat3f& colours, const cv::Mat1f& wanted, const cv::Mat1f& weights,
                       const cv::Mat1b& free) {
  cv::Mat1b near;
  cv::dilate(free, near, cv::Mat());
  std::vector<Window> windows;
  for (int y = 1; y + 1 < near.rows; ++y) {
    for (int x = 1; x + 1 < near.cols; ++x) {
      if (near(y, x) != 0) windows.push_back(windowAt(colours, {x, y}));
    }
  }
  // Conjugate gradients. A preconditioner of zero holds the other pixels still.
  constexpr float usualDiagonal = 5;
  cv::Mat1f scale = 1 / (weights + usualDiagonal);
  scale.setTo(0, free == 0);
  cv::Mat1f result = wanted.clone();
  cv::Mat1f residual = -misfitOf(windows, result);
  cv::Mat1f direction = residual.mul(scale);
  double energy = residual.dot(direction);
  for (int round = 0; round < rounds && energy > 1e-6 * static_cast<double>(windows.size()); ++round) {
    const cv::Mat1f response = misfitOf(windows, direction) + weights.mul(direction);
    const double curvature = direction.dot(response);
    if (curvature <= 0) break;
    cv::scaleAdd(direction, energy / curvature, result, result);
    cv::scaleAdd(response, -energy / curvature, residual, residual);
    const cv::Mat1f scaled = residual.mul(scale);
    const double before = std::exchange(energy, residual.dot(scaled));
    cv::scaleAdd(direction, energy / before, scaled, direction);
  }
  return result;
}

}  // namespace restage
