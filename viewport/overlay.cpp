#include "viewport/overlay.h"

namespace restage {
namespace {

constexpr QColor accent(125, 195, 255);
constexpr QColor veil(40, 140, 255, 48);
constexpr QColor subtracting(240, 96, 96);
constexpr QColor faint(255, 255, 255, 110);
constexpr QColor shade(0, 0, 0, 150);
constexpr double handleRadius = 4;
constexpr double markerRadius = 6;

QColor colourOf(Overlay::Emphasis emphasis) {
  return emphasis == Overlay::Emphasis::strong ? accent : faint;
}

/// Qt cuts a path down before it fills one that reaches this far, which takes seconds on fur.
bool fillable(const QPainterPath& path, const QTransform& widgetFromPath) {
  constexpr double reach = 10'000;
  return QRectF(-reach, -reach, 2 * reach, 2 * reach)
      .contains(widgetFromPath.mapRect(path.controlPointRect()));
}

}  // namespace

Overlay::Overlay(QPainter& painter, const QTransform& widgetFromPhoto)
    : painter_(painter), widgetFromPhoto_(widgetFromPhoto) {
  painter_.setRenderHint(QPainter::Antialiasing);
}

void Overlay::outline(const QPainterPath& path, Emphasis emphasis) {
  trace(path, colourOf(emphasis));
}

void Overlay::highlight(const QPainterPath& path) {
  if (!fillable(path, widgetFromPhoto_)) return;
  painter_.setRenderHint(QPainter::Antialiasing, false);
  painter_.fillPath(widgetFromPhoto_.map(path), veil);
  painter_.setRenderHint(QPainter::Antialiasing);
}

void Overlay::frame(const QRectF& rect, Emphasis emphasis) {
  QPainterPath path;
  path.addRect(rect);
  painter_.setRenderHint(QPainter::Antialiasing, false);
  trace(path, colourOf(emphasis));
  painter_.setRenderHint(QPainter::Antialiasing);
}

void Overlay::handle(const QPointF& at) {
  const QPointF half(handleRadius, handleRadius);
  const QPointF centre = widgetFromPhoto_.map(at);
  painter_.setPen(QPen(shade, 1));
  painter_.setBrush(Qt::white);
  painter_.drawRoundedRect(QRectF(centre - half, centre + half), 1.5, 1.5);
}

void Overlay::marker(const QPointF& at, bool adds) {
  const QPointF centre = widgetFromPhoto_.map(at);
  painter_.setPen(QPen(Qt::white, 1.2));
  painter_.setBrush((adds ? accent : subtracting).darker(130));
  painter_.drawEllipse(centre, markerRadius, markerRadius);
  const double arm = markerRadius / 2;
  painter_.drawLine(centre - QPointF(arm, 0), centre + QPointF(arm, 0));
  if (adds) painter_.drawLine(centre - QPointF(0, arm), centre + QPointF(0, arm));
}

void Overlay::brushTip(const QPointF& at, double radius) {
  QPainterPath path;
  path.addEllipse(at, radius, radius);
  trace(path, Qt::white);
}

void Overlay::cutOut(const QImage& photo, const cv::Size& frame, const QPainterPath& shape,
                     const QTransform& pose) {
  if (!fillable(shape, pose * widgetFromPhoto_)) return;
  QBrush pixels(photo);
  pixels.setTransform(QTransform::fromTranslate(-0.5, -0.5)
                          .scale(static_cast<double>(frame.width) / photo.width(),
                                 static_cast<double>(frame.height) / photo.height()));
  painter_.save();
  painter_.setRenderHint(QPainter::SmoothPixmapTransform);
  painter_.setTransform(pose * widgetFromPhoto_);
  painter_.fillPath(shape, pixels);
  painter_.restore();
}

void Overlay::trace(const QPainterPath& path, const QColor& colour) {
  // Two hairlines, dark under light, show on any picture. A wider pen takes a hundred times as long on fur.
  const QPainterPath onWidget = widgetFromPhoto_.map(path);
  const double hair = 1 / painter_.device()->devicePixelRatio();
  QColor under = shade;
  under.setAlphaF(shade.alphaF() * colour.alphaF());
  painter_.strokePath(onWidget.translated(hair, hair), QPen(under, 0));
  painter_.strokePath(onWidget, QPen(colour, 0));
}

}  // namespace restage
