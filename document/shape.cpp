#include "document/shape.h"

#include <opencv2/imgproc.hpp>

#include "imaging/matte.h"
#include "imaging/srgb.h"
#include "scene/stroke.h"

namespace restage {
namespace {

constexpr int quickSide = 1024;
constexpr int thumbnailSide = 96;
constexpr double outlineTolerance = 0.8;

/// The outline of `coverage`, which shows `area` of the photo.
QPainterPath traced(const cv::Mat1b& coverage, const cv::Rect& area) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(coverage > 127, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  const cv::Matx33d photoFromCoverage = cropping(area, coverage.size()).inv();
  std::vector<std::vector<cv::Point2d>> polygons;
  for (const std::vector<cv::Point>& contour : contours) {
    std::vector<cv::Point> corners;
    cv::approxPolyDP(contour, corners, outlineTolerance, true);
    cv::perspectiveTransform(std::vector<cv::Point2d>(corners.begin(), corners.end()),
                             polygons.emplace_back(), photoFromCoverage);
  }
  return pathOf(polygons);
}

/// `mask` after all of `strokes`, copied once however many they are.
Mask brushed(const Mask& mask, const std::vector<Stroke>& strokes, const cv::Rect& frame, const Job& job) {
  cv::Rect area = mask.bounds();
  for (const Stroke& stroke : strokes) area |= boundsOf(stroke) & frame;
  Mask result{area.tl(), mask.cut(area)};
  if (result.empty()) return {};
  for (const Stroke& stroke : strokes) {
    job.check();
    paint(result.pixels, area, stroke);
  }
  return trimmed(result);
}

QImage thumbnailOf(const Photo& photo, const Mask& matte) {
  const cv::Size size = fitted(matte.pixels.size(), thumbnailSide);
  cv::Mat4b pixels = toSrgb(photo.linear(matte.bounds(), size));
  cv::insertChannel(resized(matte.pixels, size), pixels, 3);
  return imageOf(pixels);
}

}  // namespace

Shape outlined(const ShapeRequest& request) {
  const auto& [photo, selector, marking, before] = request;
  cv::Mat1b coverage = marking->clicked() ? selector->outline(marking->prompt, before.space.get()).clone()
                                          : cv::Mat1b(fitted(photo.size(), quickSide), 0);
  for (const Stroke& stroke : marking->strokes) paint(coverage, photo.frame(), stroke);
  Shape shape = before;
  shape.state = Shape::State::outlined;
  shape.outline = traced(coverage, photo.frame());
  return shape;
}

Shape matted(const ShapeRequest& request, const Job& job) {
  const auto& [photo, selector, marking, before] = request;
  Shape shape;
  shape.state = Shape::State::matted;
  shape.space = before.space;
  shape.answer = before.answer;
  shape.strokes = marking->strokes.size();
  if (marking->clicked() && !shape.answer) {
    shape.answer = std::make_shared<const Mask>(selector->matte(marking->prompt, shape.space.get(), job));
  }
  Mask mask = brushed(shape.answer ? *shape.answer : Mask(), marking->strokes, photo.frame(), job);
  if (!marking->clicked() && !mask.empty()) mask = trimmed(matteFromMask(photo, mask, job));
  if (mask.empty()) return shape;
  shape.outline = traced(mask.pixels, mask.bounds());
  shape.thumbnail = thumbnailOf(photo, mask);
  shape.matte = std::make_shared<const Mask>(std::move(mask));
  return shape;
}

QPainterPath pathOf(const std::vector<std::vector<cv::Point2d>>& polygons) {
  QPainterPath path;
  for (const std::vector<cv::Point2d>& polygon : polygons) {
    QPolygonF corners;
    for (const cv::Point2d& corner : polygon) corners.append({corner.x, corner.y});
    path.addPolygon(corners);
    path.closeSubpath();
  }
  return path;
}

QImage imageOf(const cv::Mat4b& pixels) {
  const QImage view(pixels.data, pixels.cols, pixels.rows, static_cast<qsizetype>(pixels.step),
                    QImage::Format_RGBA8888);
  return view.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

}  // namespace restage
