#include "geometry/robust.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

/// Fills what each level of a pyramid lacks from the level above. `sums` are values times weights.
cv::Mat1f pulled(const cv::Mat1f& sums, const cv::Mat1f& weights) {
  cv::Mat1f coarse(sums.size(), weights(0, 0) > 0 ? sums(0, 0) / weights(0, 0) : 0);
  if (sums.total() > 1) {
    cv::Mat1f halfSums, halfWeights;
    cv::pyrDown(sums, halfSums);
    cv::pyrDown(weights, halfWeights);
    cv::pyrUp(pulled(halfSums * 2, halfWeights * 2), coarse, sums.size());
  }
  for (int y = 0; y < sums.rows; ++y)
    for (int x = 0; x < sums.cols; ++x) {
      const float weight = weights(y, x);
      coarse(y, x) = weight >= 1 ? sums(y, x) / weight : sums(y, x) + (1 - weight) * coarse(y, x);
    }
  return coarse;
}

}  // namespace

std::vector<float> valuesOf(const cv::Mat1f& image, const cv::Mat1b& mask) {
  std::vector<float> values;
  for (int y = 0; y < image.rows; ++y)
    for (int x = 0; x < image.cols; ++x)
      if (mask.empty() || mask(y, x)) values.push_back(image(y, x));
  return values;
}

cv::Mat1f continued(const cv::Mat1f& values, const cv::Mat1f& weights) {
  return pulled(values.mul(weights), weights);
}

float sampled(const cv::Mat1f& image, const cv::Point2d& point) {
  const float x = std::clamp<double>(point.x, 0, image.cols - 1),
              y = std::clamp<double>(point.y, 0, image.rows - 1);
  const int left = cvFloor(x), top = cvFloor(y), right = cvCeil(x), bottom = cvCeil(y);
  return std::lerp(std::lerp(image(top, left), image(top, right), x - left),
                   std::lerp(image(bottom, left), image(bottom, right), x - left), y - top);
}

cv::Mat1f blurred(const cv::Mat1f& image, double sigma) {
  cv::Mat1f result;
  cv::GaussianBlur(image, result, {}, sigma, sigma, cv::BORDER_REPLICATE);
  return result;
}

}  // namespace restage
