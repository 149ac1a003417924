#include "core/interpolate.h"

#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

constexpr float leastWeight = 1e-12F;

cv::Mat1f weightsOf(const cv::Mat1b& known) {
  cv::Mat1f weights(known.size(), 0.F);
  return weights.setTo(1, known);
}

cv::Mat zeroedOutside(const cv::Mat& values, const cv::Mat1b& known) {
  cv::Mat result;
  values.copyTo(result, known);
  return result;
}

cv::Mat divided(const cv::Mat& sums, const cv::Mat1f& weights) {
  return weighted(sums, 1 / cv::max(weights, leastWeight));
}

/// Gortler's pull and push: what `weights` leave short of one comes from the same picture at half the size.
cv::Mat completed(const cv::Mat& sums, const cv::Mat1f& weights) {
  if (sums.total() == 1) return divided(sums, weights);
  cv::Mat halfSums;
  cv::Mat1f halfWeights;
  cv::pyrDown(sums, halfSums);
  cv::pyrDown(weights, halfWeights);
  // A coarse pixel that is partly known counts as known, which keeps far values away from an edge.
  const cv::Mat1f boost = 1 / cv::max(halfWeights, 0.4F);
  cv::Mat coarse;
  cv::pyrUp(completed(weighted(halfSums, boost), halfWeights.mul(boost)), coarse, sums.size());
  return sums + weighted(coarse, cv::max(1 - weights, 0));
}

}  // namespace

cv::Mat weighted(const cv::Mat& values, const cv::Mat1f& weights) {
  cv::Mat result(values.size(), values.type());
  const int channels = values.channels();
  for (int y = 0; y < values.rows; ++y) {
    const auto* in = values.ptr<float>(y);
    auto* out = result.ptr<float>(y);
    const float* weight = weights[y];
    for (int x = 0; x < values.cols; ++x)
      for (int c = 0; c < channels; ++c) out[x * channels + c] = in[x * channels + c] * weight[x];
  }
  return result;
}

cv::Mat interpolated(const cv::Mat& values, const cv::Mat1b& known) {
  return completed(zeroedOutside(values, known), weightsOf(known));
}

cv::Mat blurredWithin(const cv::Mat& values, const cv::Mat1b& known, double sigma) {
  cv::Mat sums = zeroedOutside(values, known);
  cv::Mat1f weights = weightsOf(known);
  cv::GaussianBlur(sums, sums, {}, sigma);
  cv::GaussianBlur(weights, weights, {}, sigma);
  return divided(sums, weights);
}

}  // namespace restage
