#include "core/raster.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace restage {

std::vector<cv::Rect> tilesOf(const cv::Rect& area, int side) {
  std::vector<cv::Rect> tiles;
  for (int top = area.y; top < area.br().y; top += side) {
    for (int left = area.x; left < area.br().x; left += side)
      tiles.push_back(cv::Rect(left, top, side, side) & area);
  }
  return tiles;
}

cv::Size fitted(const cv::Size& size, int longest) {
  const double scale = std::min(1.0, static_cast<double>(longest) / std::max(size.width, size.height));
  return {std::max(1, cvRound(size.width * scale)), std::max(1, cvRound(size.height * scale))};
}

cv::Matx33d resizing(const cv::Size& from, const cv::Size& to) {
  return cropping(frameOf(from), to);
}

cv::Matx33d cropping(const cv::Rect& area, const cv::Size& size) {
  const double sx = static_cast<double>(size.width) / area.width;
  const double sy = static_cast<double>(size.height) / area.height;
  return {sx, 0, (0.5 - area.x) * sx - 0.5, 0, sy, (0.5 - area.y) * sy - 0.5, 0, 0, 1};
}

cv::Mat resized(const cv::Mat& image, const cv::Size& size) {
  cv::Mat result;
  cv::resize(image, result, size, 0, 0,
             size.area() < image.size().area() ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

Mask trimmed(const Mask& mask) {
  if (mask.empty()) return {};
  const cv::Rect used = cv::boundingRect(mask.pixels);
  if (used.empty()) return {};
  return {mask.origin + used.tl(), mask.pixels(used).clone()};
}

bool same(const Mask& mask, const Mask& other) {
  return mask.bounds() == other.bounds() &&
         (mask.empty() || cv::norm(mask.pixels, other.pixels, cv::NORM_INF) == 0);
}

cv::Mat1b coverageAt(const Mask& mask, const cv::Size& frame, const cv::Size& size) {
  return resized(mask.cut(frameOf(frame)), size);
}

cv::Mat1b spread(const cv::Mat1b& mask, double radius) {
  cv::Mat1f distance;
  cv::distanceTransform(radius >= 0 ? mask == 0 : mask != 0, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return radius >= 0 ? distance <= radius : distance > -radius;
}

}  // namespace restage
