#include "viewport/tools/draw_tool.h"

#include <Eigen/Geometry>

#include "document/marking.h"
#include "viewport/scene/scenery.h"

namespace restage {
namespace {

/// In the widget's units.
constexpr double shortestEdge = 4;
/// In heights of the camera. Nearer the horizon a pixel is no longer a place.
constexpr double farthestCorner = 100;

class UntilRelease : public Gesture {
 public:
  explicit UntilRelease(std::function<void(const Pointer&)> released) : released_(std::move(released)) {}

  void move(const Pointer&) override {}
  void finish(const Pointer& pointer) override { released_(pointer); }

 private:
  std::function<void(const Pointer&)> released_;
};

}  // namespace

std::unique_ptr<Gesture> DrawTool::press(const Pointer& pointer) {
  if (pointer.button != Qt::LeftButton) {
    if (!corners_.empty()) corners_.pop_back();
    return nullptr;
  }
  if (corners_.empty()) advance(pointer);
  return std::make_unique<UntilRelease>([this](const Pointer& released) { advance(released); });
}

QString DrawTool::hint() const {
  if (!ground()) return QObject::tr("There is no floor to draw on: set one with the Floor tool (F)");
  if (corners_.empty()) return QObject::tr("Click a corner of the object on the floor");
  return QObject::tr("%1  ·  Right-click takes a corner back  ·  Esc starts again")
      .arg(corners_.size() == 1   ? QObject::tr("Click the next corner")
           : corners_.size() == 2 ? QObject::tr("Click the third corner")
                                  : QObject::tr("Pull the box up, and click"));
}

std::optional<Sketch> DrawTool::sketch(const std::optional<Pointer>& pointer, double) const {
  Sketch sketch = sceneOf(document_.shown(), document_.preview());
  for (Sketch::Block& block : sketch.blocks) block.selected = false;
  std::vector<Vec3> corners = corners_;
  if (pointer && corners.size() == 3) {
    const Box box = boxUpTo(*pointer);
    sketch.blocks.push_back({box, true});
    sketch.labels.push_back({corners.back() + box.axes.col(1) * box.size.y(), lengthText(box.size.y())});
  } else if (const std::optional<Vec3> next = pointer ? cornerAt(*pointer) : std::nullopt) {
    corners.push_back(*next);
  }
  for (const Vec3& corner : corners) sketch.knobs.push_back({corner, Sketch::Knob::Form::dot, inks::turning});
  if (corners.size() == 3) corners.insert(corners.end(), {corners[0] + corners[2] - corners[1], corners[0]});
  sketch.wires.push_back({corners, inks::turning, 2});
  return sketch;
}

std::optional<Plane> DrawTool::ground() const {
  if (!document_.hasPhoto()) return std::nullopt;
  const std::optional<Plane> plane = groundOf(document_.composition(), document_.preview());
  // The floor may be measured anew between two clicks.
  return plane && !corners_.empty() ? planeThrough(corners_[0], up_) : plane;
}

std::optional<Vec3> DrawTool::cornerAt(const Pointer& pointer) const {
  const std::optional<Plane> plane = ground();
  std::optional<Vec3> corner = plane ? document_.preview().eye().hit(*plane, pointer.at) : std::nullopt;
  if (!corner || corner->z() <= 0 || corner->norm() > farthestCorner * plane->distance) return std::nullopt;
  if (corners_.size() < 2) return corner;
  const Vec3 across = plane->normal.cross(corners_[1] - corners_[0]).normalized();
  return corners_[1] + across * across.dot(*corner - corners_[1]);
}

Box DrawTool::boxUpTo(const Pointer& pointer) const {
  const Vec3 first = corners_[1] - corners_[0], second = corners_[2] - corners_[1];
  const Vec3 right = levelAxes(up_).col(0);
  const bool firstIsWidth =
      std::abs(first.normalized().dot(right)) >= std::abs(second.normalized().dot(right));
  const Vec3 &width = firstIsWidth ? first : second, &depth = firstIsWidth ? second : first;
  const double height =
      std::max(1e-6, document_.preview().eye().along(corners_[2], up_, pointer.at).value_or(0));
  Box box{(corners_[0] + corners_[2] + up_ * height) / 2, {width.norm(), height, depth.norm()}};
  box.axes.col(0) = width.normalized() * (width.dot(right) < 0 ? -1 : 1);
  box.axes.col(1) = up_;
  box.axes.col(2) = box.axes.col(0).cross(up_);
  return box;
}

void DrawTool::advance(const Pointer& pointer) {
  const auto longEnough = [&](double metres) {
    return metres >= shortestEdge * pointer.unit * document_.preview().eye().metresPerPixel(corners_.back());
  };
  if (corners_.size() == 3) {
    const Box box = boxUpTo(pointer);
    if (!longEnough(box.size.y())) return;
    corners_.clear();
    markWithin(document_, box);
    drawn_();
  } else if (const std::optional<Vec3> corner = cornerAt(pointer)) {
    if (!corners_.empty() && !longEnough((*corner - corners_.back()).norm())) return;
    up_ = ground()->normal;
    corners_.push_back(*corner);
  }
}

}  // namespace restage
