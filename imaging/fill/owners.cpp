#include "imaging/fill/owners.h"

#include "imaging/fill/focus.h"

namespace restage::fill {
namespace {

constexpr int mostShift = 30;  // of a seam

/// Whether `owner` fills `pixel` from a place that is surely on the plane `label`.
bool showsPlane(const Canvas& canvas, const Mosaic& mosaic, int owner, const cv::Point& pixel, uchar label) {
  if (owner == Mosaic::unfilled) return false;
  const cv::Point source = mosaic.copies()[owner].source(pixel);
  return canvas.contains(source) && canvas.clearance(source) >= 2 && canvas.labels(source) == label;
}

/// Whether `owner` fills `pixel` from a plane other than its own, and from nowhere near their crease.
bool strays(const Canvas& canvas, const Mosaic& mosaic, int owner, const cv::Point& pixel) {
  const uchar label = canvas.labels(pixel);
  if (owner == Mosaic::unfilled || label == Surfaces::clutter) return false;
  const cv::Point source = mosaic.copies()[owner].source(pixel);
  return canvas.contains(source) && canvas.labels(source) != label && canvas.foreign[label](source) >= 1;
}

}  // namespace

cv::Mat1i ownersOf(const Canvas& canvas, const Mosaic& mosaic) {
  cv::Mat1i owners(canvas.hole.size());
  for (int y = 0; y < owners.rows; ++y) {
    for (int x = 0; x < owners.cols; ++x) {
      const cv::Point pixel(x, y);
      const int owner = owners(pixel) = mosaic.ownerAt(pixel);
      // Beside the hole's edge the picture itself says where the crease is.
      if (!canvas.hole(pixel) || canvas.remoteness(pixel) < 0.3F || !strays(canvas, mosaic, owner, pixel))
        continue;
      const cv::Rect around = squareRound(pixel, mostShift) & frameOf(owners.size());
      int nearest = INT_MAX;
      for (int row = around.y; row < around.br().y; row += 2) {
        for (int column = around.x; column < around.br().x; column += 2) {
          const cv::Point offset = cv::Point(column, row) - pixel;
          const int other = mosaic.ownerAt({column, row});
          if (offset.dot(offset) >= nearest ||
              !showsPlane(canvas, mosaic, other, pixel, canvas.labels(pixel)))
            continue;
          nearest = offset.dot(offset);
          owners(pixel) = other;
        }
      }
    }
  }
  return owners;
}

}  // namespace restage::fill
