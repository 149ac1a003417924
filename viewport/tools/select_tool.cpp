#include "viewport/tools/select_tool.h"

#include <algorithm>

#include "document/arrange.h"
#include "document/marking.h"
#include "viewport/overlay.h"
#include "viewport/tools/transform.h"

namespace restage {
namespace {

/// In the widget's units.
constexpr double sameSpot = 5;
constexpr double smallestRectangle = 2;

bool subtracts(const Pointer& pointer) {
  return pointer.button == Qt::RightButton || pointer.holds(Qt::AltModifier) || pointer.eraser;
}

cv::Point2d clampedTo(const Photo& photo, const cv::Point2d& point) {
  return {std::clamp<double>(point.x, 0, photo.size().width - 1),
          std::clamp<double>(point.y, 0, photo.size().height - 1)};
}

/// Where the photo shows the point `at` of a moved object. Going by its frame is near enough for a click.
cv::Point2d atHome(const Preview& preview, int id, const cv::Point2d& at) {
  const QRectF home = preview.shape(id).outline.boundingRect();
  const QRectF posed = preview.bounds(id);
  if (home.isEmpty() || posed.isEmpty()) return at;
  return {home.x() + (at.x - posed.x()) * home.width() / posed.width(),
          home.y() + (at.y - posed.y()) * home.height() / posed.height()};
}

/// The model sees the original photo, so where an object has left, a click would mark it a second time.
std::optional<int> knownAt(const Preview& preview, const cv::Point2d& pixel) {
  const std::optional<int> shown = preview.pick(pixel);
  return shown ? shown : preview.vacated(pixel);
}

class Rectangle : public Gesture {
 public:
  Rectangle(Photo photo, const cv::Point2d& from, std::function<void(const cv::Rect2d&)> done)
      : photo_(std::move(photo)), from_(clampedTo(photo_, from)), done_(std::move(done)) {}

  void move(const Pointer& pointer) override { rect_ = {from_, clampedTo(photo_, pointer.at)}; }
  void finish(const Pointer&) override {
    if (std::min(rect_.width, rect_.height) >= smallestRectangle) done_(rect_);
  }
  void draw(Overlay& overlay) const override { overlay.frame({toQt(rect_.tl()), toQt(rect_.br())}); }

 private:
  Photo photo_;
  cv::Point2d from_;
  cv::Rect2d rect_;
  std::function<void(const cv::Rect2d&)> done_;
};

}  // namespace

std::unique_ptr<Gesture> SelectTool::press(const Pointer& pointer) {
  if (moves_ && !subtracts(pointer)) {
    if (auto scale = startScale(document_, pointer)) return scale;
  }
  return pressBesideHandles(pointer);
}

std::unique_ptr<Gesture> SelectTool::pressBesideHandles(const Pointer& pointer) {
  return clickOrDrag(pointer, [this, pointer] { click(pointer); }, [this, pointer] { return drag(pointer); });
}

QString SelectTool::hint() const {
  if (!document_.composition().current()) return QObject::tr("Click an object, or drag a rectangle round it");
  if (!moves_)
    return QObject::tr(
        "Shift-click adds  ·  Alt- or right-click subtracts  ·  Click the same spot for another reading");
  return QObject::tr(
      "Drag to move  ·  Shift-click adds  ·  Alt- or right-click subtracts  ·  Click the same spot for "
      "another reading  ·  Ctrl-click selects several");
}

Qt::CursorShape SelectTool::cursor(const Pointer& pointer) const {
  return subtracts(pointer) || !moves_ ? Qt::CrossCursor
                                       : transformCursor(document_, pointer, Qt::CrossCursor);
}

void SelectTool::draw(Overlay& overlay, const std::optional<Pointer>&) const {
  moves_ ? drawSelection(document_, overlay) : drawOutlines(document_, overlay);
  const Object* object = document_.shown().current();
  if (!object || object->removed) return;
  const Preview& preview = document_.preview();
  if (!object->atHome() && !preview.outline(object->id).isEmpty()) return;
  const QTransform pose = preview.flatPose(object->id);
  const Prompt& prompt = object->marking->prompt;
  for (const cv::Point2d& point : prompt.inside) overlay.marker(pose.map(toQt(point)), true);
  for (const cv::Point2d& point : prompt.outside) overlay.marker(pose.map(toQt(point)), false);
  if (prompt.rect && preview.outline(object->id).isEmpty()) overlay.frame(preview.bounds(object->id));
}

void SelectTool::click(const Pointer& pointer) {
  const bool selected = document_.composition().current() != nullptr;
  const bool besideSelection = pointer.holds(Qt::ControlModifier);
  const cv::Point2d at = clampedTo(document_.photo(), pointer.at);
  if (cv::norm(at - pointer.at) > std::max(1.0, pointer.unit)) {
    if (pointer.modifiers == Qt::NoModifier) document_.select({});
  } else if (subtracts(pointer) || (selected && pointer.holds(Qt::ShiftModifier))) {
    if (selected) refine(pointer, !subtracts(pointer));
  } else if (repeatsClick(pointer)) {
    cycle();
  } else if (const std::optional<int> id = knownAt(document_.preview(), at)) {
    besideSelection ? toggleSelected(document_, *id) : document_.select({*id});
  } else {
    mark(document_, {{inPhoto(at)}, {}, std::nullopt}, besideSelection);
  }
}

std::unique_ptr<Gesture> SelectTool::drag(const Pointer& pointer) {
  if (const std::optional<int> id = grabbable(document_, pointer); id && moves_)
    return startMove(document_, *id, pointer);
  return std::make_unique<Rectangle>(document_.photo(), pointer.at, [this, pointer](const cv::Rect2d& rect) {
    mark(document_, {{}, {}, cv::Rect2d(inPhoto(rect.tl()), inPhoto(rect.br()))},
         pointer.holds(Qt::ControlModifier));
  });
}

bool SelectTool::repeatsClick(const Pointer& pointer) const {
  const Object* object = document_.composition().current();
  if (!object || !object->atHome() || pointer.holds(Qt::ControlModifier)) return false;
  // Someone who clicks again because nothing has happened yet still wants the first reading.
  if (document_.preview().shape(object->id).outline.isEmpty() &&
      !document_.preview().shape(object->id).blank()) {
    return false;
  }
  const std::vector<cv::Point2d>& clicks = object->marking->prompt.inside;
  return !clicks.empty() && pointer.near(clicks.back(), sameSpot);
}

void SelectTool::cycle() {
  Composition composition = document_.composition();
  Marking marking = *composition.current()->marking;
  ++marking.prompt.choice;
  marking.rough.reset();
  composition.remark(std::move(marking));
  document_.commit(QObject::tr("Select Another Reading"), std::move(composition));
}

void SelectTool::refine(const Pointer& pointer, bool adds) {
  Composition composition = document_.composition();
  const Object& object = *composition.current();
  const Preview& preview = document_.preview();
  const bool onMoved = !object.atHome() && preview.pick(pointer.at) == object.id;
  const cv::Point2d at =
      onMoved ? clampedTo(document_.photo(), atHome(preview, object.id, pointer.at)) : inPhoto(pointer.at);
  Marking marking = *object.marking;
  // A brushed object has no answer of the model's for this click to take something from.
  if ((!adds && !marking.clicked()) || object.marking->insert) return;
  (adds ? marking.prompt.inside : marking.prompt.outside).push_back(at);
  marking.rough.reset();
  composition.remark(std::move(marking));
  document_.commit(adds ? QObject::tr("Add to Object") : QObject::tr("Subtract from Object"),
                   std::move(composition));
}

cv::Point2d SelectTool::inPhoto(const cv::Point2d& at) const {
  const Preview& preview = document_.preview();
  return clampedTo(document_.photo(), preview.eye().photoPixel(*preview.space(), at));
}

}  // namespace restage
