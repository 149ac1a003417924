#include "imaging/draft/view.h"

#include <opencv2/imgproc.hpp>

namespace restage {

cv::Rect enclosing(const cv::Rect2d& area) {
  constexpr double rounding = 1e-6;
  const cv::Point first(cvFloor(area.x + rounding), cvFloor(area.y + rounding));
  const cv::Point last(cvCeil(area.br().x - rounding), cvCeil(area.br().y - rounding));
  return area.empty() ? cv::Rect() : cv::Rect(first, last);
}

cv::Rect View::touching(const cv::Rect2d& pixels) const {
  const cv::Rect2d shared = pixels & area;
  if (shared.empty()) return {};
  return enclosing({(shared.x - area.x) * scaleX(), (shared.y - area.y) * scaleY(), shared.width * scaleX(),
                    shared.height * scaleY()}) &
         frameOf(size);
}

cv::Mat resample(const cv::Mat& pixels, const View& from, const View& to, int border, int interpolation) {
  const cv::Point2d shift = from.fromPhoto(to.toPhoto({0, 0}));
  const cv::Matx23d sourceFromResult(from.scaleX() / to.scaleX(), 0, shift.x, 0, from.scaleY() / to.scaleY(),
                                     shift.y);
  cv::Mat result;
  cv::warpAffine(pixels, result, sourceFromResult, to.size, interpolation | cv::WARP_INVERSE_MAP, border);
  return result;
}

cv::Mat1b coverageIn(const Mask& mask, const View& view) {
  const cv::Rect shared = mask.bounds() & grown(enclosing(view.area), 1);
  if (shared.empty()) return cv::Mat1b::zeros(view.size);
  const double scale = std::min(1.0, view.scale());
  const View shrunk{shared, {cvCeil(shared.width * scale), cvCeil(shared.height * scale)}};
  return resample(resized(mask(shared), shrunk.size), shrunk, view, cv::BORDER_CONSTANT);
}

Pyramid::Pyramid(const cv::Mat& pixels, const View& view) : levels_{{view, pixels}} {
  constexpr int smallestSide = 8;
  while (std::min(levels_.back().pixels.cols, levels_.back().pixels.rows) > smallestSide) {
    const cv::Mat finer = levels_.back().pixels;
    const cv::Size size((finer.cols + 1) / 2, (finer.rows + 1) / 2);
    levels_.push_back({{view.area, size}, resized(finer, size)});
  }
}

const Pyramid::Level& Pyramid::levelFor(double scale) const {
  constexpr double mostEnlargement = 1.15;
  size_t level = 0;
  while (level + 1 < levels_.size() && levels_[level + 1].view.scale() * mostEnlargement >= scale) ++level;
  return levels_[level];
}

cv::Mat Pyramid::seenBy(const View& view, int border) const {
  const Level& level = levelFor(view.scale());
  return resample(level.pixels, level.view, view, border);
}

}  // namespace restage
