#include "viewport/scene/floor_sight.h"

#include <QPainter>
#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

constexpr int sightSide = 384;
/// Surfaces hide the floor more and more between these heights over it, as shares of the camera's.
constexpr double lowest = 0.015, highest = 0.05;
/// In samples: depth spills a little over the outlines of things.
constexpr double spill = 5;

}  // namespace

QImage floorSight(const Sketch::Floor& floor) {
  const cv::Size size = floor.behind ? fitted(floor.behind->depth.size(), sightSide) : cv::Size(1, 1);
  QImage sight(size.width, size.height, QImage::Format_Grayscale8);
  sight.fill(Qt::white);
  if (!floor.behind) return sight;

  cv::Mat1f depth;
  cv::resize(floor.behind->depth, depth, size, 0, 0, cv::INTER_NEAREST);
  const Camera& camera = floor.behind->camera;
  // One less the height of each surface over the floor, as a share of the camera's.
  const cv::Mat1f drop = inverseDepthOf(floor.plane, camera.resizedTo(size)).mul(depth);
  const double gain = 255 / (highest - lowest);
  drop.convertTo(cv::Mat(size, CV_8U, sight.bits(), sight.bytesPerLine()), CV_8U, gain, gain * (highest - 1));

  QPainter painter(&sight);
  const double scale = static_cast<double>(size.width) / camera.size.width;
  for (const QPainterPath& outline : floor.vacated) {
    const QPainterPath small = QTransform::fromScale(scale, scale).map(outline);
    for (const QPointF& shift : {QPointF(spill, 0), {-spill, 0}, {0, spill}, {0, -spill}, {0, 0}})
      painter.fillPath(small.translated(shift / 2), Qt::white);
  }
  painter.end();
  return sight;
}

}  // namespace restage
