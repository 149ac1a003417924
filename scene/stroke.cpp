#include "scene/stroke.h"

#include <opencv2/imgproc.hpp>

namespace restage {

cv::Rect boundsOf(const Stroke& stroke) {
  cv::Rect bounds;
  for (const cv::Point2d& point : stroke.points) bounds |= cv::Rect(cv::Point(point), cv::Size(1, 1));
  return bounds.empty() ? bounds : grown(bounds, cvCeil(stroke.radius) + 2);
}

void paint(cv::Mat1b& canvas, const cv::Rect& area, const Stroke& stroke) {
  constexpr int fractionBits = 4;
  const cv::Matx33d canvasFromPhoto = cropping(area, canvas.size());
  const auto fixedPoint = [&](const cv::Point2d& point) {
    const cv::Vec3d mapped = canvasFromPhoto * cv::Vec3d(point.x, point.y, 1) * (1 << fractionBits);
    return cv::Point(cvRound(mapped[0]), cvRound(mapped[1]));
  };
  const int width = std::clamp(cvRound(2 * stroke.radius * canvasFromPhoto(0, 0)), 1, 32767);
  for (size_t i = 0; i < stroke.points.size(); ++i) {
    cv::line(canvas, fixedPoint(stroke.points[i == 0 ? 0 : i - 1]), fixedPoint(stroke.points[i]),
             stroke.erases ? 0 : 255, width, cv::LINE_AA, fractionBits);
  }
}

std::vector<Stroke> touching(std::vector<Stroke> strokes, const cv::Rect& area) {
  std::erase_if(strokes, [&](const Stroke& stroke) { return (boundsOf(stroke) & area).empty(); });
  return strokes;
}

Mask painted(const Mask& mask, const Stroke& stroke, const cv::Size& frame) {
  const cv::Rect area = (mask.bounds() | boundsOf(stroke)) & frameOf(frame);
  if (area.empty()) return {};
  Mask result{area.tl(), mask.cut(area)};
  paint(result.pixels, area, stroke);
  return trimmed(result);
}

}  // namespace restage
