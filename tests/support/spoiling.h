#pragma once

#include <opencv2/imgproc.hpp>

namespace restage::testing {

/// `picture` as a model might give it back: 3 pixels off, a little soft, and with a cast and more contrast.
inline cv::Mat3b spoilt(const cv::Mat3b& picture) {
  cv::Mat3f colours;
  picture.convertTo(colours, CV_32F, 1.0 / 255);
  cv::warpAffine(colours.clone(), colours, cv::Matx23d(1, 0, 2.4, 0, 1, -1.8), picture.size(),
                 cv::INTER_CUBIC, cv::BORDER_REPLICATE);
  cv::GaussianBlur(colours, colours, {}, 0.5);
  cv::pow(cv::max(colours, 0), 1.1, colours);
  cv::transform(colours, colours,
                cv::Matx34f(1.05F, 0.02F, 0, 0.02F, 0, 0.98F, 0, 0.01F, 0, 0, 0.92F, 0.01F));
  cv::Mat3b result;
  colours.convertTo(result, CV_8U, 255);
  return result;
}

/// How much fine detail `picture` has where the mask is set.
inline double detailOf(const cv::Mat3b& picture, const cv::Mat1b& where) {
  cv::Mat3f colours, blurred;
  picture.convertTo(colours, CV_32F);
  cv::GaussianBlur(colours, blurred, {}, 1.5);
  return cv::norm(colours, blurred, cv::NORM_L2, where);
}

}  // namespace restage::testing
