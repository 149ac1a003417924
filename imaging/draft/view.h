#pragma once

#include "core/raster.h"

namespace restage {

/// A part of the photo's plane, which may leave its frame, sampled at some size.
struct View {
  cv::Rect2d area;  ///< In pixel edges: a whole photo's is (0, 0, width, height).
  cv::Size size;

  static View of(const cv::Rect& area) { return {area, area.size()}; }
  static View of(const cv::Rect& area, int longest) { return {area, fitted(area.size(), longest)}; }

  /// Samples per pixel of the photo.
  double scaleX() const { return size.width / area.width; }
  double scaleY() const { return size.height / area.height; }
  double scale() const { return std::max(scaleX(), scaleY()); }

  cv::Point2d toPhoto(const cv::Point2d& sample) const {
    return {area.x + (sample.x + 0.5) / scaleX() - 0.5, area.y + (sample.y + 0.5) / scaleY() - 0.5};
  }
  cv::Point2d fromPhoto(const cv::Point2d& pixel) const {
    return {(pixel.x + 0.5 - area.x) * scaleX() - 0.5, (pixel.y + 0.5 - area.y) * scaleY() - 0.5};
  }

  /// The samples that `pixels` of the photo touch.
  cv::Rect touching(const cv::Rect2d& pixels) const;

  /// The view of some of its samples.
  View part(const cv::Rect& samples) const {
    return {{area.x + samples.x / scaleX(), area.y + samples.y / scaleY(), samples.width / scaleX(),
             samples.height / scaleY()},
            samples.size()};
  }
};

/// The smallest block of whole pixels that holds `area`.
cv::Rect enclosing(const cv::Rect2d& area);

/// `pixels`, which show `from`, as `to` sees them. `border` and `interpolation` are OpenCV's.
cv::Mat resample(const cv::Mat& pixels, const View& from, const View& to, int border = cv::BORDER_REPLICATE,
                 int interpolation = 1);

/// The coverage of `mask` as `view` sees it, averaged where that shrinks it.
cv::Mat1b coverageIn(const Mask& mask, const View& view);

/// Pixels of part of the photo, kept at every power of two so that any view of them costs only its own size.
class Pyramid {
 public:
  struct Level {
    View view;
    cv::Mat pixels;
  };

  Pyramid() = default;
  Pyramid(const cv::Mat& pixels, const View& view);

  const cv::Rect2d& area() const { return levels_.front().view.area; }

  /// The smallest level that a picture with `scale` samples per pixel of the photo does not see blurred.
  const Level& levelFor(double scale) const;

  cv::Mat seenBy(const View& view, int border) const;

 private:
  std::vector<Level> levels_;
};

}  // namespace restage
