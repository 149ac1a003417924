#pragma once

#include <opencv2/core.hpp>

/// Pixel coordinates are those of the upright photo, with pixel centres at whole numbers.
/// Colour channels are in R, G, B order everywhere.
namespace restage {

/// Pixels that cover only part of a larger picture.
template <class Pixel>
struct Placed {
  cv::Point origin;
  cv::Mat_<Pixel> pixels;

  cv::Rect bounds() const { return {origin, pixels.size()}; }
  bool empty() const { return pixels.empty(); }

  /// A view of `area`, which must lie within bounds().
  cv::Mat_<Pixel> operator()(const cv::Rect& area) const { return pixels(area - origin); }

  /// A copy of `area`, with `outside` where it leaves bounds().
  cv::Mat_<Pixel> cut(const cv::Rect& area, const Pixel& outside = {}) const {
    cv::Mat_<Pixel> result(area.size(), outside);
    const cv::Rect shared = area & bounds();
    if (!shared.empty()) (*this)(shared).copyTo(result(shared - area.tl()));
    return result;
  }
};

/// Coverage from 0 to 255; zero outside its bounds.
using Mask = Placed<uchar>;

/// Linear light with sRGB's primaries, and alpha, premultiplied. Wider gamuts leave the range 0 to 1.
using LinearImage = cv::Mat4f;
using Patch = Placed<cv::Vec4f>;

inline cv::Rect frameOf(const cv::Size& size) {
  return {{}, size};
}

inline cv::Rect grown(const cv::Rect& area, int margin) {
  return {area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin};
}

/// `area` cut into squares, less what they would take beyond it.
std::vector<cv::Rect> tilesOf(const cv::Rect& area, int side);

/// `size`, shrunk if need be so that its longer side is at most `longest`.
cv::Size fitted(const cv::Size& size, int longest);

/// The map between the pixels of two pictures that show the same frame at different sizes.
cv::Matx33d resizing(const cv::Size& from, const cv::Size& to);

/// The map from a picture's pixels to those of its `area` resized to `size`.
cv::Matx33d cropping(const cv::Rect& area, const cv::Size& size);

/// `image` at `size`: averaged when shrinking, interpolated when enlarging.
cv::Mat resized(const cv::Mat& image, const cv::Size& size);

/// A copy of `mask` cut down to its non-zero pixels; empty if there are none.
Mask trimmed(const Mask& mask);

bool same(const Mask& mask, const Mask& other);

/// The coverage of `mask`, whose picture has the size `frame`, in that picture resized to `size`.
cv::Mat1b coverageAt(const Mask& mask, const cv::Size& frame, const cv::Size& size);

/// 255 within `radius` of a non-zero pixel; for a negative radius, 255 farther than that from a zero one.
/// The time does not depend on the radius.
cv::Mat1b spread(const cv::Mat1b& mask, double radius);

}  // namespace restage
