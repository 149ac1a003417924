#pragma once

#include <QTransform>

#include "core/raster.h"

namespace restage {

/// Which part of the photo the canvas shows, and how large. Screen positions are in device pixels from the
/// canvas's top left corner, so a zoom of 1 is one pixel of the photo to one of the display.
class CanvasView {
 public:
  static constexpr double largestZoom = 32;

  CanvasView() = default;
  /// Fitted.
  CanvasView(const cv::Size& photo, const cv::Size& screen);

  /// Shows the whole photo, and keeps doing so on a resize until the next pan or zoom.
  void fit();
  void resize(const cv::Size& screen);
  /// Keeps the photo's point under `pivot` where it is.
  void zoomTo(double zoom, const cv::Point2d& pivot);
  /// Stops before the photo leaves the screen.
  void pan(const cv::Point2d& by);

  double zoom() const { return zoom_; }
  const cv::Size& screen() const { return screen_; }
  cv::Point2d middle() const { return {screen_.width / 2.0, screen_.height / 2.0}; }
  cv::Point2d toPhoto(const cv::Point2d& screen) const;
  QTransform screenFromPhoto() const;
  /// The pixels of the photo that are wholly or partly on screen.
  cv::Rect visible() const;
  /// The screen pixels that show `area` of the photo; at least one.
  cv::Rect onScreen(const cv::Rect& area) const;

 private:
  double fittingZoom() const;
  /// On a whole pixel, so that 100 % is not resampled.
  cv::Point2d corner() const { return cv::Point(corner_); }

  cv::Size photo_{1, 1};
  cv::Size screen_{1, 1};
  double zoom_ = 1;
  cv::Point2d corner_;  ///< Where the photo's top left edge is on screen.
  bool fitted_ = true;
};

}  // namespace restage
