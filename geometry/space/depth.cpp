#include "geometry/space/depth.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "core/raster.h"
#include "geometry/robust.h"

namespace restage::fitting {
namespace {

constexpr int stepRadius = 3;  // How far the network blurs a step, in pixels.
constexpr float smallestStep = 0.025f;
/// A step makes at least this share of its rise over three times the distance; a slope makes a third.
constexpr float abruptness = 0.6f;
constexpr float colourNoise = 400;  // A squared distance between sRGB colours.

constexpr int bendColumns = 32, bendRows = 48;
/// Heights, as shares of the camera's, below which a pixel is floor and above which it is not.
constexpr double floorGrain = 0.006, lowestObject = 0.02;

struct Extremes {
  cv::Mat1f low, high;
};

Extremes extremesWithin(const cv::Mat1f& image, int radius) {
  const cv::Mat window = cv::Mat1b::ones(2 * radius + 1, 2 * radius + 1);
  Extremes extremes;
  cv::erode(image, extremes.low, window);
  cv::dilate(image, extremes.high, window);
  return extremes;
}

/// From -1 where the pixel has the colour of the far side of a step to 1 where it has that of the near side.
float colourVote(const cv::Mat1f& disparity, const cv::Mat3b& picture, const cv::Point& pixel, float low,
                 float high) {
  const cv::Rect window = grown({pixel, cv::Size(1, 1)}, stepRadius) & frameOf(picture.size());
  cv::Vec3f near, far;
  float nearWeight = 0, farWeight = 0;
  for (int y = window.y; y < window.br().y; ++y)
    for (int x = window.x; x < window.br().x; ++x) {
      const float side = 2 * (disparity(y, x) - low) / (high - low) - 1;
      (side > 0 ? near : far) += cv::Vec3f(picture(y, x)) * squared(side);
      (side > 0 ? nearWeight : farWeight) += squared(side);
    }
  const cv::Vec3f colour = picture(pixel), toNear = colour - near / nearWeight,
                  toFar = colour - far / farWeight;
  return (toFar.dot(toFar) - toNear.dot(toNear)) / (toFar.dot(toFar) + toNear.dot(toNear) + colourNoise);
}

}  // namespace

cv::Mat1f normalised(const cv::Mat1f& disparity, const cv::Size& size) {
  if (disparity.empty() || !cv::checkRange(disparity)) return {};
  const std::vector<float> values = valuesOf(disparity);
  const double low = quantile(values, 0.01), high = quantile(values, 0.99);
  if (high <= low) return cv::Mat1f(size, 0.5f);
  return (resized(disparity, size) - low) / (high - low);
}

cv::Mat1f sharpened(const cv::Mat1f& disparity, const cv::Mat3b& picture) {
  const Extremes close = extremesWithin(disparity, stepRadius),
                 wide = extremesWithin(disparity, 3 * stepRadius);
  cv::Mat1f result = disparity.clone();
  for (int y = 0; y < result.rows; ++y)
    for (int x = 0; x < result.cols; ++x) {
      const float low = close.low(y, x), high = close.high(y, x);
      if (high - low < std::max(smallestStep, abruptness * (wide.high(y, x) - wide.low(y, x)))) continue;
      const float side = 2 * (disparity(y, x) - low) / (high - low) - 1;
      if (std::abs(side) > 0.8f) continue;
      result(y, x) = side + 0.7f * colourVote(disparity, picture, {x, y}, low, high) > 0 ? high : low;
    }
  return result;
}

cv::Mat1f flattened(const cv::Mat1f& inverse, const cv::Mat1f& floor, const cv::Mat1b& onFloor) {
  // The correction is tabled by column and inverse depth, which an object shares with the floor at its foot.
  double least = 0, most = 0;
  cv::minMaxLoc(inverse, &least, &most);
  cv::Mat2f entries(inverse.size());
  cv::Mat1f sums(bendRows, bendColumns, 0.f), counts(bendRows, bendColumns, 0.f);
  for (int y = 0; y < inverse.rows; ++y)
    for (int x = 0; x < inverse.cols; ++x) {
      const cv::Point2f entry(x * (bendColumns - 1.f) / inverse.cols, inverse(y, x) * (bendRows - 1) / most);
      entries(y, x) = entry;
      if (!onFloor(y, x) || floor(y, x) <= 0) continue;
      sums(cv::Point(entry)) += std::log(floor(y, x) / inverse(y, x));
      counts(cv::Point(entry)) += 1;
    }
  const double fullCount = 0.1 * inverse.size().area() / (bendRows * bendColumns);
  cv::Mat1f gains, result;
  cv::exp(blurred(interpolated(sums / cv::max(counts, 1), counts > fullCount), 0.7), gains);
  cv::remap(gains, result, entries, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  for (int y = 0; y < inverse.rows; ++y)
    for (int x = 0; x < inverse.cols; ++x) {
      const double value = result(y, x) * inverse(y, x), height = 1 - floor(y, x) / value;
      // A little below the floor is error; far below it is the room beyond a table's edge.
      const double kept = ramp(height > 0 ? height : -height / 4, floorGrain, lowestObject);
      result(y, x) = std::lerp(double{floor(y, x)}, value, kept);
    }
  return result;
}

}  // namespace restage::fitting
