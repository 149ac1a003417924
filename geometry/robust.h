#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <functional>
#include <opencv2/core.hpp>
#include <vector>
#include "core/ramp.h"

/// Small tools for fitting to data with gaps and outliers.
namespace restage {

inline constexpr double degree = CV_PI / 180;

template <class Number>
constexpr Number squared(Number value) {
  return value * value;
}

/// The value that `share` of the non-empty `values` lie below.
template <class Number>
Number quantile(std::vector<Number> values, double share) {
  const auto at = values.begin() + cvRound(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

/// The values of `image` where `mask` is non-zero; all of them without a mask.
std::vector<float> valuesOf(const cv::Mat1f& image, const cv::Mat1b& mask = {});

/// `image` between its pixels; past its border, the nearest value.
float sampled(const cv::Mat1f& image, const cv::Point2d& point);

/// `image` under a Gaussian blur.
cv::Mat1f blurred(const cv::Mat1f& image, double sigma);

using Cost = std::function<double(const Eigen::VectorXd&)>;

/// A local minimum of `cost`, searched for from `start` with first steps of `steps`.
Eigen::VectorXd minimised(const Cost& cost, Eigen::VectorXd start, Eigen::VectorXd steps);

}  // namespace restage
