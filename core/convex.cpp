#include "core/convex.h"

#include <opencv2/imgproc.hpp>

namespace restage {

cv::Mat1b convexHullOf(const cv::Mat1b& mask) {
  std::vector<cv::Point> points, corners;

  cv::findNonZero(mask, points);
  cv::Mat1b hull = cv::Mat1b::zeros(mask.size());
  if (points.empty()) return hull;
  cv::convexHull(points, corners);
  cv::fillConvexPoly(hull, corners, 255);
  return hull;
}

}  // namespace restage
