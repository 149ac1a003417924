#include "viewport/scene/marks.h"

#include <Eigen/Geometry>
#include <algorithm>

#include "geometry/layout_image.h"

namespace restage {
namespace {

constexpr QColor shade(0, 0, 0, 130);
constexpr double nearestDepth = 1e-3;

class Marks {
 public:
  Marks(QPainter& painter, const Eye& eye, const Camera& camera, double ratio)
      : painter_(painter), eye_(eye), camera_(camera), ratio_(ratio) {}

  /// The edges of the faces that look at the eye, where no other box is in the way; of a selected box, the
  /// hidden ones too, faintly.
  void block(const Sketch::Block& block, const std::vector<Sketch::Block>& hiding) {
    QList<QLineF> shown, hidden, front;
    for (const Face face : allFaces) {
      const Quad corners = cornersOf(block.box, face);
      const Vec3 outward = (corners[1] - corners[0]).cross(corners[2] - corners[1]);
      const bool seen = outward.dot(eye_.position() - corners[0]) > 0;
      for (int i = 0; i < 4; ++i) {
        const Vec3 &from = corners[i], &to = corners[(i + 1) % 4];
        if (seen) {
          addUnhidden(face == Face::front ? front : shown, from, to, hiding);
        } else if (block.selected) {
          add(hidden, from, to);
        }
      }
    }
    painter_.setPen(QPen(QColor(255, 255, 255, 45), 0));
    painter_.drawLines(hidden);
    const cv::Vec3b red = strongColourOf(Face::front);
    stroke(shown, block.selected ? inks::plain : QColor(225, 225, 225, 150), block.selected ? 1.25 : 0);
    stroke(front, QColor(red[0], red[1], red[2]).lighter(130), block.selected ? 1.75 : 0);
  }

  void wire(const Sketch::Wire& wire) {
    QList<QLineF> lines;
    for (size_t i = 1; i < wire.points.size(); ++i) add(lines, wire.points[i - 1], wire.points[i]);
    stroke(lines, wire.colour, wire.width);
  }

  void knob(const Sketch::Knob& knob) {
    const Vec3 seen = eye_.toView(knob.at);
    if (seen.z() < nearestDepth) return;
    const double size = ratio_ * (knob.lit ? 1.35 : 1);
    painter_.setTransform(QTransform::fromTranslate(pixelOf(seen).x(), pixelOf(seen).y()).scale(size, size));
    painter_.setPen(QPen(knob.colour == inks::plain ? shade : inks::plain, 1.2));
    painter_.setBrush(knob.colour);
    switch (knob.form) {
      case Sketch::Knob::Form::dot:
        painter_.drawEllipse(QPointF(), 4.5, 4.5);
        break;
      case Sketch::Knob::Form::square:
        painter_.drawRoundedRect(QRectF(-4, -4, 8, 8), 1.5, 1.5);
        break;
      case Sketch::Knob::Form::arrow:
        painter_.drawPolygon(QPolygonF({{0, -8}, {6.5, 5}, {-6.5, 5}}));
        break;
      case Sketch::Knob::Form::cross:
        painter_.setBrush(Qt::NoBrush);
        for (const QPen& pen : {QPen(shade, 3.5), QPen(knob.colour, 1.5)}) {
          painter_.setPen(pen);
          painter_.drawEllipse(QPointF(), 6, 6);
          painter_.drawLines(QList<QLineF>{{-11, 0, -3, 0}, {3, 0, 11, 0}, {0, -11, 0, -3}, {0, 3, 0, 11}});
        }
        break;
    }
    painter_.resetTransform();
  }

  void label(const Sketch::Label& label) {
    const Vec3 seen = eye_.toView(label.at);
    if (seen.z() < nearestDepth) return;
    QFont font = painter_.font();
    font.setPixelSize(qRound(12 * ratio_));
    painter_.setFont(font);
    QRectF place({}, QFontMetricsF(font).size(Qt::TextSingleLine, label.text) + QSizeF(12, 5) * ratio_);
    place.moveCenter(pixelOf(seen) - QPointF(0, 22 * ratio_));
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(QColor(20, 20, 20, 200));
    painter_.drawRoundedRect(place, 4 * ratio_, 4 * ratio_);
    painter_.setPen(inks::plain);
    painter_.drawText(place, Qt::AlignCenter, label.text);
  }

 private:
  QPointF pixelOf(const Vec3& seen) const {
    const cv::Point2d pixel = camera_.project(seen);
    return {pixel.x + 0.5, pixel.y + 0.5};
  }

  /// Adds the part of a line that is in sight. Qt takes long over lines that reach far outside.
  void add(QList<QLineF>& lines, const Vec3& from, const Vec3& to) const {
    constexpr double margin = 10;
    const Vec3 a = eye_.toView(from), b = eye_.toView(to);
    const Vec3 first = camera_.ray({-margin, -margin});
    const Vec3 last = camera_.ray({camera_.size.width + margin, camera_.size.height + margin});
    double begin = 0, end = 1;
    for (const Plane& side :
         {Plane{Vec3::UnitZ(), -nearestDepth}, Plane{{1, 0, -first.x()}, 0}, Plane{{-1, 0, last.x()}, 0},
          Plane{{0, 1, -first.y()}, 0}, Plane{{0, -1, last.y()}, 0}}) {
      const double atA = side.heightOf(a), atB = side.heightOf(b);
      if (atA < 0 && atB < 0) return;
      if (atA < 0) begin = std::max(begin, atA / (atA - atB));
      if (atB < 0) end = std::min(end, atA / (atA - atB));
    }
    if (begin < end) lines << QLineF(pixelOf(a + begin * (b - a)), pixelOf(a + end * (b - a)));
  }

  void addUnhidden(QList<QLineF>& lines, const Vec3& from, const Vec3& to,
                   const std::vector<Sketch::Block>& hiding) const {
    const int pieces = hiding.empty() ? 1 : 24;
    const auto at = [&](double piece) -> Vec3 { return from + (to - from) * (piece / pieces); };
    const auto hidden = [&](const Vec3& point) {
      const std::optional<cv::Point2d> pixel = eye_.project(point);
      return pixel && std::ranges::any_of(hiding, [&](const Sketch::Block& other) {
               const std::optional<Vec3> met = eye_.hit(other.box, *pixel);
               return met && eye_.toView(*met).z() < 0.999 * eye_.toView(point).z();
             });
    };
    for (int piece = 0, begin = 0; piece <= pieces; ++piece) {
      if (piece < pieces && !hidden(at(piece + 0.5))) continue;
      if (begin < piece) add(lines, at(begin), at(piece));
      begin = piece + 1;
    }
  }

  /// A width of 0 is a hairline, which is many times quicker.
  void stroke(const QList<QLineF>& lines, const QColor& colour, double width) {
    painter_.setPen(QPen(shade, 0));
    painter_.translate(0.5 + width * ratio_ / 2, 0.5 + width * ratio_ / 2);
    painter_.drawLines(lines);
    painter_.resetTransform();
    painter_.setPen(QPen(colour, width * ratio_));
    painter_.drawLines(lines);
  }

  QPainter& painter_;
  const Eye& eye_;
  const Camera& camera_;
  double ratio_;
};

}  // namespace

void drawMarks(QPainter& painter, const Sketch& sketch, const Camera& camera, double ratio) {
  painter.setRenderHint(QPainter::Antialiasing);
  Marks marks(painter, sketch.eye, camera, ratio);
  const std::vector<Sketch::Block> none;
  for (const bool selected : {false, true}) {
    for (const Sketch::Block& block : sketch.blocks) {
      if (block.selected == selected) marks.block(block, selected ? none : sketch.blocks);
    }
  }
  for (const Sketch::Wire& wire : sketch.wires) marks.wire(wire);
  for (const Sketch::Knob& knob : sketch.knobs) marks.knob(knob);
  for (const Sketch::Label& label : sketch.labels) marks.label(label);
}

}  // namespace restage
