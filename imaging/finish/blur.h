#pragma once

#include <opencv2/imgproc.hpp>

namespace restage {

inline cv::Mat softened(const cv::Mat& image, double sigma) {
  cv::Mat result;
  cv::GaussianBlur(image, result, {}, sigma);
  return result;
}

/// The mean of the three channels.
inline cv::Mat1f greyOf(const cv::Mat3f& image) {
  cv::Mat1f grey;
  cv::transform(image, grey, cv::Matx13f::all(1.F / 3));
  return grey;
}

/// The median size of `values` where `mask` is set; zero if it is nowhere.
inline float medianSize(const cv::Mat1f& values, const cv::Mat1b& mask) {
  std::vector<float> sizes;
  for (int i = 0; i < static_cast<int>(values.total()); ++i) {
    if (mask(i) != 0) sizes.push_back(std::abs(values(i)));
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

}  // namespace restage
