#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <opencv2/core.hpp>

namespace restage::fill {

/// How a pixel is compared with others: brightness, two tints and the strength of the texture round it.
using Look = Eigen::Array4f;
using Looks = cv::Mat4f;

inline Look lookAt(const Looks& looks, const cv::Point& pixel) {
  return Look::Map(looks(pixel).val);
}

/// Interpolates, and repeats the border outside it.
[[gnu::always_inline]] inline Look lookBetween(const Looks& looks, const cv::Point2f& point) {
  const float x = std::min(std::max(point.x, 0.F), static_cast<float>(looks.cols - 1));
  const float y = std::min(std::max(point.y, 0.F), static_cast<float>(looks.rows - 1));
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const int right = std::min(left + 1, looks.cols - 1);
  const cv::Vec4f* above = looks[top];
  const cv::Vec4f* below = looks[std::min(top + 1, looks.rows - 1)];
  const float down = y - top;
  const Look first = Look::Map(above[left].val) * (1 - down) + Look::Map(below[left].val) * down;
  const Look second = Look::Map(above[right].val) * (1 - down) + Look::Map(below[right].val) * down;
  return first + (second - first) * (x - left);
}

/// One way of filling part of a hole: a warped, relit copy of the picture.
struct Copy {
  cv::Matx33f sourceFromHole = cv::Matx33f::eye();
  Look relight = Look::Zero();  ///< Added to the source's look.

  /// Far outside any picture for a point that the warp takes behind the camera.
  cv::Point2f source(const cv::Point2f& point) const {
    const cv::Matx33f& h = sourceFromHole;
    const float w = divisor(point);
    if (w < leastDivisor) return {-1e6F, -1e6F};
    return cv::Point2f(h(0, 0) * point.x + h(0, 1) * point.y + h(0, 2),
                       h(1, 0) * point.x + h(1, 1) * point.y + h(1, 2)) *
           (1 / w);
  }

  /// The source pixels to each pixel of the hole, by area, for a warp whose determinant is one.
  float density(const cv::Point2f& point) const {
    const float w = std::max(divisor(point), leastDivisor);
    return 1 / (w * w * w);
  }

 private:
  static constexpr float leastDivisor = 0.05F;

  float divisor(const cv::Point2f& point) const {
    return sourceFromHole(2, 0) * point.x + sourceFromHole(2, 1) * point.y + sourceFromHole(2, 2);
  }
};

}  // namespace restage::fill
