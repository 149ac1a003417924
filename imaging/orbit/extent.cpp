#include "imaging/orbit/extent.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"

namespace restage::orbit {
namespace {

constexpr int slopeRun = 14;       // over which an outline's direction is measured at the frame
constexpr float mostSlope = 0.6F;  // keeps an outline that grazes the frame from sweeping along it
constexpr float deepest = 200;

cv::Mat1f distanceWithin(const cv::Mat1b& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(mask, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return cv::min(distance, deepest);
}

/// `values` with rows added above and below, which carry on their slope.
cv::Mat1f prolonged(const cv::Mat1f& values, int above, int below) {
  cv::Mat1f result;
  cv::copyMakeBorder(values, result, above, below, 0, 0, cv::BORDER_REPLICATE);
  const int run = std::min(slopeRun, values.rows - 1);
  const auto prolong = [&](int edge, int outward, int count) {
    cv::Mat1f slope = (values.row(edge) - values.row(edge - outward * run)) / std::max(run, 1);
    cv::Mat1f start = values.row(edge).clone();
    cv::GaussianBlur(slope, slope, {}, 6);
    slope = cv::min(cv::max(slope, -mostSlope), mostSlope);
    for (int i = 1; i <= count; ++i) cv::scaleAdd(slope, i, start, result.row(above + edge + outward * i));
  };
  prolong(0, -1, above);
  prolong(values.rows - 1, 1, below);
  return result;
}

}  // namespace

cv::Mat1f insetOf(const cv::Mat1b& inside, const cv::Mat1b& outside, const cv::Rect& area) {
  const cv::Rect within = area & frameOf(inside.size());
  cv::Mat1f share;
  inside(within).convertTo(share, CV_32F);
  const cv::Mat1b covered = interpolated(share, inside(within) | outside(within)) > 127;
  cv::Mat1f inset = distanceWithin(covered) - distanceWithin(~covered);
  cv::GaussianBlur(inset, inset, {}, 1);
  inset = prolonged(inset, within.y - area.y, area.br().y - within.br().y).t();
  return prolonged(inset, within.x - area.x, area.br().x - within.br().x).t();
}

LinearImage mirrored(const LinearImage& colours, const cv::Mat1b& known) {
  std::vector<cv::Point> sources;
  cv::findNonZero(known, sources);
  if (sources.empty()) return colours.clone();
  cv::Mat1f distance;
  cv::Mat1i nearest;
  cv::distanceTransform(~known, distance, nearest, cv::DIST_L2, cv::DIST_MASK_5, cv::DIST_LABEL_PIXEL);
  cv::Mat2f map(known.size());
  for (int y = 0; y < map.rows; ++y)
    for (int x = 0; x < map.cols; ++x) map(y, x) = cv::Point2f(sources[nearest(y, x) - 1] - cv::Point(x, y));
  cv::blur(map, map, {9, 9});
  LinearImage result = colours.clone();
  cv::Mat1b found = known.clone();
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x) {
      const cv::Point source = cv::Point(x, y) + cv::Point(cv::Point2f(2 * map(y, x)));
      if (known(y, x) != 0 || !frameOf(map.size()).contains(source) || known(source) == 0) continue;
      result(y, x) = colours(source);
      found(y, x) = 255;
    }
  }
  return interpolated(result, found);
}

}  // namespace restage::orbit
