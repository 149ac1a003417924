#pragma once

#include <QColor>
#include <QPainterPath>

#include "document/eye.h"

namespace restage {

/// What stands over the photo in 3D, as plain values in the frame of the photo's camera. Widths and sizes of
/// marks are in the widget's units.
struct Sketch {
  struct Floor {
    Plane plane;
    Vec3 focus;        ///< On the plane.
    double reach = 1;  ///< How far from `focus` it has faded away.
    double tile = 1;
    /// It does not show where this space has something in front of it; null for nowhere.
    std::shared_ptr<const Space> behind;
    /// Outlines in the photo of things that have left, and so no longer hide it.
    std::vector<QPainterPath> vacated;
  };

  struct Block {
    Box box;  ///< Its front is along its depth axis.
    bool selected = false;
  };

  struct Wire {
    std::vector<Vec3> points;
    QColor colour;
    double width = 1.5;
  };

  struct Knob {
    enum class Form { dot, square, arrow, cross };

    Vec3 at;
    Form form = Form::dot;
    QColor colour = Qt::white;
    bool lit = false;
  };

  struct Label {
    Vec3 at;
    QString text;
  };

  Eye eye;
  bool alone = false;  ///< There is no picture behind it, so it is opaque and not kept to the photo's frame.
  std::optional<Floor> floor;
  std::vector<Block> blocks;
  std::vector<Wire> wires;
  std::vector<Knob> knobs;
  std::vector<Label> labels;
};

/// The colours of marks.
namespace inks {
inline constexpr QColor plain(255, 255, 255);
inline constexpr QColor turning(255, 200, 60);
inline constexpr QColor lifting(120, 190, 255);
inline constexpr QColor tilting(255, 125, 110);
inline constexpr QColor rolling(130, 225, 140);
}  // namespace inks

}  // namespace restage
