#include "viewport/view.h"

#include <algorithm>

namespace restage {
namespace {

/// The share of the screen that a fitted photo takes.
constexpr double fittedShare = 0.95;
/// Panning leaves at least this many pixels of the photo in sight.
constexpr double leastInSight = 48;

double keptInSight(double corner, double extent, int screen) {
  const double kept = std::min({leastInSight, extent, static_cast<double>(screen)});
  return std::clamp(corner, kept - extent, screen - kept);
}

}  // namespace

CanvasView::CanvasView(const cv::Size& photo, const cv::Size& screen) : photo_(photo) {
  resize(screen);
}

void CanvasView::fit() {
  zoom_ = fittingZoom();
  corner_ = middle() - cv::Point2d(photo_.width, photo_.height) * (zoom_ / 2);
  fitted_ = true;
}

void CanvasView::resize(const cv::Size& screen) {
  const cv::Point2d before = middle();
  screen_ = {std::max(1, screen.width), std::max(1, screen.height)};
  if (fitted_) {
    fit();
  } else {
    pan(middle() - before);
  }
}

void CanvasView::zoomTo(double zoom, const cv::Point2d& pivot) {
  zoom = std::clamp(zoom, std::min(1.0, fittingZoom() / 4), largestZoom);
  const cv::Point2d fromCorner = pivot - corner_;
  const double factor = zoom / zoom_;
  zoom_ = zoom;
  pan(fromCorner * (1 - factor));
}

void CanvasView::pan(const cv::Point2d& by) {
  corner_ = {keptInSight(corner_.x + by.x, photo_.width * zoom_, screen_.width),
             keptInSight(corner_.y + by.y, photo_.height * zoom_, screen_.height)};
  fitted_ = false;
}

cv::Point2d CanvasView::toPhoto(const cv::Point2d& screen) const {
  return (screen - corner()) / zoom_ - cv::Point2d(0.5, 0.5);
}

QTransform CanvasView::screenFromPhoto() const {
  return QTransform::fromTranslate(corner().x, corner().y).scale(zoom_, zoom_).translate(0.5, 0.5);
}

cv::Rect CanvasView::visible() const {
  const cv::Point2d first = -corner() / zoom_;
  const cv::Point2d last = first + cv::Point2d(screen_.width, screen_.height) / zoom_;
  return cv::Rect(cv::Point(cvFloor(first.x), cvFloor(first.y)), cv::Point(cvCeil(last.x), cvCeil(last.y))) &
         frameOf(photo_);
}

cv::Rect CanvasView::onScreen(const cv::Rect& area) const {
  const cv::Point first = corner() + cv::Point2d(area.tl()) * zoom_;
  const cv::Point last = corner() + cv::Point2d(area.br()) * zoom_;
  return {first, cv::Size(std::max(1, last.x - first.x), std::max(1, last.y - first.y))};
}

double CanvasView::fittingZoom() const {
  return std::min({fittedShare * screen_.width / photo_.width, fittedShare * screen_.height / photo_.height,
                   largestZoom});
}

}  // namespace restage
