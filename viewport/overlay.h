#pragma once

#include <QPainter>
#include <QPainterPath>

#include "document/preview.h"

namespace restage {

/// Draws marks over the picture, in one style. Positions are in the photo's pixels; lines and handles keep
/// their size on screen.
class Overlay {
 public:
  enum class Emphasis { faint, strong };

  /// `painter` works in the widget's own units.
  Overlay(QPainter& painter, const QTransform& widgetFromPhoto);

  void outline(const QPainterPath& path, Emphasis emphasis = Emphasis::strong);
  /// A veil that makes plain which side of an outline is meant.
  void highlight(const QPainterPath& path);
  void frame(const QRectF& rect, Emphasis emphasis = Emphasis::strong);
  void handle(const QPointF& at);
  /// A click that `adds` to an object or subtracts from it.
  void marker(const QPointF& at, bool adds);
  void brushTip(const QPointF& at, double radius);
  /// The part of `photo`, which shows `frame`, inside `shape`, carried by `pose`.
  void cutOut(const QImage& photo, const cv::Size& frame, const QPainterPath& shape, const QTransform& pose);

 private:
  void trace(const QPainterPath& path, const QColor& colour);

  QPainter& painter_;
  QTransform widgetFromPhoto_;
};

}  // namespace restage
