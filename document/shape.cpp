#include "document/shape.h"

#include <opencv2/imgproc.hpp>

#include "imaging/insert.h"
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

/// An added object is not in the photo, so the list shows its silhouette.
Shape shapeOfInsert(const std::shared_ptr<const Mask>& matte) {
  cv::Mat4b pixels(fitted(matte->pixels.size(), thumbnailSide), cv::Vec4b::all(216));
  cv::insertChannel(resized(matte->pixels, pixels.size()), pixels, 3);
  return {.state = Shape::State::matted,
          .outline = traced(matte->pixels, matte->bounds()),
          .matte = matte,
          .thumbnail = imageOf(pixels)};
}

/// `quick`, which shows the whole frame reduced, at the photo's size `frame`.
Mask enlarged(const Mask& quick, const cv::Size& frame) {
  const cv::Rect covered = cv::boundingRect(quick.pixels > 127);
  if (covered.empty()) return {};
  const cv::Rect part = grown(covered, 1) & quick.bounds();
  const double sx = static_cast<double>(frame.width) / quick.pixels.cols;
  const double sy = static_cast<double>(frame.height) / quick.pixels.rows;
  const cv::Rect area(cv::Point(cv::Point2d(part.x * sx, part.y * sy)),
                      cv::Point(cv::Point2d(part.br().x * sx, part.br().y * sy)));
  return {area.tl(), resized(quick(part), area.size())};
}

cv::Mat1b firstCoverage(const ShapeRequest& request) {
  const auto& [photo, selector, marking, before] = request;
  const cv::Size size = fitted(photo.size(), quickSide);
  if (marking->rough) return coverageAt(*marking->rough, photo.size(), size);
  return marking->clicked() ? selector->outline(marking->prompt, before.space.get()).clone()
                            : cv::Mat1b(size, 0);
}

}  // namespace

Shape outlined(const ShapeRequest& request) {
  const auto& [photo, selector, marking, before] = request;
  if (marking->insert) return shapeOfInsert(marking->rough);
  cv::Mat1b coverage = firstCoverage(request);
  for (const Stroke& stroke : marking->strokes) paint(coverage, photo.frame(), stroke);
  Shape shape = before;
  shape.state = Shape::State::outlined;
  shape.quick = std::make_shared<const Mask>(cv::Point(), coverage);
  shape.outline = traced(coverage, photo.frame());
  if (marking->rough) shape.thumbnail = thumbnailOf(photo, *marking->rough);
  return shape;
}

Shape matted(const ShapeRequest& request, const Job& job) {
  const auto& [photo, selector, marking, before] = request;
  std::shared_ptr<const Mask> answer = before.answer;
  if (marking->clicked() && !answer)
    answer = std::make_shared<const Mask>(selector->matte(marking->prompt, before.space.get(), job));
  const auto& start = marking->clicked() ? answer : marking->rough;
  Mask mask = brushed(start ? *start : Mask(), marking->strokes, photo.frame(), job);
  if (!marking->clicked() && !mask.empty()) mask = trimmed(matteFromMask(photo, mask, job));
  Shape shape = restored(photo, *marking,
                         {answer, mask.empty() ? nullptr : std::make_shared<const Mask>(std::move(mask))});
  shape.space = before.space;
  return shape;
}

Shape restored(const Photo& photo, const Marking& marking, const Matting& matting) {
  if (marking.insert) return shapeOfInsert(marking.rough);
  const auto& [answer, matte] = matting;
  Shape shape{
      .state = Shape::State::matted, .answer = answer, .matte = matte, .strokes = marking.strokes.size()};
  if (!matte) return shape;
  shape.outline = traced(matte->pixels, matte->bounds());
  shape.thumbnail = thumbnailOf(photo, *matte);
  return shape;
}

std::optional<PinnedBox> boxOf(const Marking& marking, const Shape& shape, const Space& space) {
  const auto matte =
      shape.matte ? shape.matte : std::make_shared<const Mask>(enlarged(*shape.quick, space.camera.size));
  if (matte->empty()) return std::nullopt;
  const Solid solid = solidOf(space, {.matte = matte, .insert = marking.insert});
  return PinnedBox(solid.box, space, solid.support.has_value());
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
