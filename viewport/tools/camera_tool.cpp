#include "viewport/tools/camera_tool.h"

#include "document/arrange.h"
#include "document/posing.h"
#include "scene/viewpoint.h"
#include "viewport/scene/scenery.h"
#include "viewport/tools/transform.h"
#include "viewport/tools/trial.h"

namespace restage {
namespace {

// Per unit of the widget. The picture bears far smaller moves than the boxes do.
constexpr double pictureDegrees = 0.12;
constexpr double lookDegrees = 0.35;
constexpr double dollyRate = 0.003;

class CameraDrag : public Trial {
 public:
  CameraDrag(Document& document, CameraTool::Motion motion, bool changesPicture, const Pointer& pressed)
      : Trial(document, QObject::tr("Move Camera")),
        motion_(motion),
        changesPicture_(changesPicture),
        pressed_(pressed),
        lookout_(document.lookout()),
        start_(!changesPicture && lookout_ ? *lookout_ : aimedCamera(document)) {}

  void move(const Pointer& pointer) override {
    if (pointer.at == pressed_.at && !moved_) return;
    moved_ = true;
    const CameraMove move = heldBack(*document().preview().space(), movedBy(pointer));
    if (!changesPicture_) return document().lookFrom(move);
    Composition trial = document().composition();
    trial.camera = move;
    document().lookFrom(std::nullopt);
    document().showTrial(std::move(trial));
  }

  void cancel() override {
    Trial::cancel();
    document().lookFrom(lookout_);
  }

 private:
  CameraMove movedBy(const Pointer& pointer) const {
    CameraMove move = start_;
    cv::Point2d by = pointer.at - pressed_.at;
    const bool shift = pointer.holds(Qt::ShiftModifier);
    if (shift) by = alongOneAxis(by);
    const cv::Point2d units = by / pressed_.unit;
    switch (motion_) {
      case CameraTool::Motion::orbit: {
        const double rate = changesPicture_ ? pictureDegrees : lookDegrees;
        const auto turned = [&](double from, double angle) {
          return shift && angle != 0 ? snapped(from + angle, angleStep) : from + angle;
        };
        move.yaw = wrappedDegrees(turned(move.yaw, -rate * units.x));
        move.pitch = turned(move.pitch, rate * units.y);
        break;
      }
      case CameraTool::Motion::dolly:
        move.dolly = 1 - (1 - move.dolly) * std::exp(dollyRate * units.y);
        break;
      case CameraTool::Motion::pan:
        move.pan += by;
        break;
    }
    return move;
  }

  CameraTool::Motion motion_;
  bool changesPicture_;
  Pointer pressed_;
  std::optional<CameraMove> lookout_;
  CameraMove start_;
  bool moved_ = false;
};

}  // namespace

std::unique_ptr<Gesture> CameraTool::press(const Pointer& pointer) {
  return clickOrDrag(
      pointer, [this, pointer] { setPivot(pointer); }, [this, pointer] { return grab(pointer); });
}

std::unique_ptr<Gesture> CameraTool::grab(const Pointer& pointer) {
  Motion motion = motion_;
  if (pointer.button == Qt::RightButton) motion = Motion::pan;
  if (pointer.holds(Qt::ControlModifier)) motion = Motion::dolly;
  return std::make_unique<CameraDrag>(document_, motion, changesPicture_, pointer);
}

QString CameraTool::hint() const {
  const bool home = document_.shown().camera.still() && !document_.lookout();
  return QObject::tr("Drag to orbit  ·  Shift snaps to 15°  ·  Right-drag pans  ·  Ctrl-drag dollies  ·  %1")
      .arg(home ? QObject::tr("A click sets the pivot") : QObject::tr("Home returns to the photo"));
}

std::optional<Sketch> CameraTool::sketch(const std::optional<Pointer>&, double) const {
  const Preview& preview = document_.preview();
  Sketch sketch = preview.pictured() ? Sketch{.eye = preview.eye()} : sceneOf(document_.shown(), preview);
  const CameraMove move = document_.lookout().value_or(aimedCamera(document_));
  const Vec3 pivot = sketch.eye.position() + sketch.eye.ray(move.around + move.pan);
  sketch.knobs.push_back({pivot, Sketch::Knob::Form::cross, inks::turning});
  return sketch;
}

void CameraTool::setPivot(const Pointer& pointer) {
  if (!document_.composition().camera.still() || document_.lookout()) return;
  if (!cv::Rect2d(document_.photo().frame()).contains(pointer.at)) return;
  moveCamera(document_, QObject::tr("Set Pivot"), {.around = pointer.at}, Document::Merge::withLike);
}

}  // namespace restage
