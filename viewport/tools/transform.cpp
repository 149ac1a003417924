#include "viewport/tools/transform.h"

#include <algorithm>
#include <ranges>

#include "document/arrange.h"
#include "viewport/overlay.h"
#include "viewport/tools/trial.h"

namespace restage {
namespace {

// In the widget's units.
constexpr double dragThreshold = 4;
constexpr double handleReach = 8;
/// Round a click that has no outline yet.
constexpr double unansweredReach = 48;

class Move : public Trial {
 public:
  Move(Document& document, int id, const cv::Point2d& from)
      : Trial(document, QObject::tr("Move")), grabbed_(*document.composition().find(id)), from_(from) {}

  void move(const Pointer& pointer) override {
    cv::Point2d by = pointer.at - from_;
    if (pointer.holds(Qt::ShiftModifier)) by = alongOneAxis(by);
    const Pose pose = document().preview().dragged(grabbed_, from_, from_ + by);
    tryOut([&](Object& object) {
      if (object.id == grabbed_.id) {
        object.pose = pose;
      } else {
        object.pose.by += pose.by - grabbed_.pose.by;
      }
    });
  }

 private:
  Object grabbed_;
  cv::Point2d from_;
};

class Scale : public Trial {
 public:
  Scale(Document& document, const cv::Point2d& pivot, const cv::Point2d& from)
      : Trial(document, QObject::tr("Scale")), pivot_(pivot), from_(from) {}

  void move(const Pointer& pointer) override {
    const double factor = growthOf(pivot_, from_, pointer.at);
    tryOut([&](Object& object) {
      object.pose.scale = std::clamp(object.pose.scale * factor, smallestScale, largestScale);
    });
  }

 private:
  cv::Point2d pivot_;
  cv::Point2d from_;
};

class ClickOrDrag : public Gesture {
 public:
  ClickOrDrag(const cv::Point2d& spot, std::function<void()> click,
              std::function<std::unique_ptr<Gesture>()> start)
      : spot_(spot), click_(std::move(click)), start_(std::move(start)) {}

  void move(const Pointer& pointer) override {
    if (start_ && !pointer.near(spot_, dragThreshold)) drag_ = std::exchange(start_, {})();
    if (drag_) drag_->move(pointer);
  }
  void finish(const Pointer& pointer) override {
    if (drag_) drag_->finish(pointer);
    if (start_) click_();
  }
  void cancel() override {
    if (drag_) drag_->cancel();
  }
  void adjust(Appearance& look) const override {
    if (drag_) drag_->adjust(look);
  }
  void draw(Overlay& overlay) const override {
    if (drag_) drag_->draw(overlay);
  }
  void annotate(Sketch& sketch) const override {
    if (drag_) drag_->annotate(sketch);
  }

 private:
  cv::Point2d spot_;
  std::function<void()> click_;
  std::function<std::unique_ptr<Gesture>()> start_;
  std::unique_ptr<Gesture> drag_;
};

/// Round the selected objects that can be seen; null if there is none.
QRectF selectionFrame(const Document& document) {
  QRectF frame;
  for (const int id : document.shown().selection) {
    if (!document.shown().find(id)->removed) frame |= document.preview().outline(id).boundingRect();
  }
  return frame;
}

/// Clockwise from the top left.
std::array<QPointF, 4> cornersOf(const QRectF& frame) {
  return {frame.topLeft(), frame.topRight(), frame.bottomRight(), frame.bottomLeft()};
}

std::optional<int> cornerAt(const Document& document, const Pointer& pointer) {
  const QRectF frame = selectionFrame(document);
  if (frame.isNull()) return std::nullopt;
  // The handles of a small object must leave its middle free for dragging.
  const double reach = std::min(handleReach, std::hypot(frame.width(), frame.height()) / 4 / pointer.unit);
  const std::array<QPointF, 4> corners = cornersOf(frame);
  for (int i = 0; i < 4; ++i) {
    if (pointer.near(toCv(corners[i]), reach)) return i;
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> grabbable(const Document& document, const Pointer& pointer) {
  const Preview& preview = document.preview();
  if (const std::optional<int> id = preview.pick(pointer.at)) return id;
  for (const int id : document.shown().selection | std::views::reverse) {
    if (document.shown().find(id)->removed || preview.shape(id).blank()) continue;
    const double reach = preview.outline(id).isEmpty() ? unansweredReach * pointer.unit : 0;
    if (preview.bounds(id).adjusted(-reach, -reach, reach, reach).contains(toQt(pointer.at))) return id;
  }
  return std::nullopt;
}

std::unique_ptr<Gesture> startMove(Document& document, int id, const Pointer& pointer) {
  if (!document.composition().selected(id)) document.select({id});
  return std::make_unique<Move>(document, id, pointer.at);
}

std::unique_ptr<Gesture> startScale(Document& document, const Pointer& pointer) {
  if (!cornerAt(document, pointer)) return nullptr;
  const std::vector<int>& selection = document.composition().selection;
  cv::Point2d feet;
  for (const int id : selection) feet += document.preview().foot(id);
  return std::make_unique<Scale>(document, feet / static_cast<double>(selection.size()), pointer.at);
}

Qt::CursorShape transformCursor(const Document& document, const Pointer& pointer, Qt::CursorShape elsewhere) {
  if (const std::optional<int> corner = cornerAt(document, pointer)) {
    return *corner % 2 == 0 ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
  }
  return grabbable(document, pointer) ? Qt::SizeAllCursor : elsewhere;
}

void drawOutlines(const Document& document, Overlay& overlay) {
  for (const int id : document.shown().selection) {
    const Object& object = *document.shown().find(id);
    const QPainterPath& outline = document.preview().outline(id);
    // Once it has moved, it is its colours that the artist wants to judge.
    if (object.atHome()) overlay.highlight(outline);
    overlay.outline(outline, object.removed ? Overlay::Emphasis::faint : Overlay::Emphasis::strong);
  }
}

void drawSelection(const Document& document, Overlay& overlay) {
  drawOutlines(document, overlay);
  const QRectF frame = selectionFrame(document);
  if (frame.isNull()) return;
  overlay.frame(frame, Overlay::Emphasis::faint);
  for (const QPointF& corner : cornersOf(frame)) overlay.handle(corner);
}

cv::Point2d alongOneAxis(const cv::Point2d& by) {
  return std::abs(by.x) < std::abs(by.y) ? cv::Point2d(0, by.y) : cv::Point2d(by.x, 0);
}

double growthOf(const cv::Point2d& pivot, const cv::Point2d& from, const cv::Point2d& to) {
  const cv::Point2d arm = from - pivot;
  return 1 + (to - from).dot(arm) / std::max(1.0, arm.dot(arm));
}

std::unique_ptr<Gesture> clickOrDrag(const Pointer& pressed, std::function<void()> click,
                                     std::function<std::unique_ptr<Gesture>()> drag) {
  return std::make_unique<ClickOrDrag>(pressed.at, std::move(click), std::move(drag));
}

}  // namespace restage
