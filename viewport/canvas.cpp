#include "viewport/canvas.h"

#include <QMouseEvent>
#include <algorithm>

#include "document/arrange.h"
#include "viewport/overlay.h"
#include "viewport/scene/scenery.h"

namespace restage {
namespace {

/// A wheel's notch is 120; four of them double the zoom.
constexpr double wheelPerDoubling = 480;
/// A mouse reports far more often. Drawing for each report would leave no time to finish any picture.
constexpr std::chrono::milliseconds frameInterval(24);
constexpr double longNudge = 10;
/// Of the canvas's width: the picture in the corner while the artist looks round.
constexpr double insetShare = 0.24;

cv::Point2d directionOf(int key) {
  return {static_cast<double>((key == Qt::Key_Right) - (key == Qt::Key_Left)),
          static_cast<double>((key == Qt::Key_Down) - (key == Qt::Key_Up))};
}

}  // namespace

Canvas::Canvas(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), display_(document) {
  setMouseTracking(true);
  setTabletTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&document, &Document::opened, this, [this] {
    gesture_.reset();
    tool_->abandon();
    layer_.hide();
    view_ = CanvasView(document_.photo().size(), screenSize());
  });
  // A gesture counts from the state at its press, which an undo or a key has just replaced.
  connect(&document, &Document::stepped, this, &Canvas::cancelGesture);
  connect(&document, &Document::changed, this, &Canvas::refresh);
  const auto showRendered = [this] {
    if (!beat_.isActive()) update();
  };
  connect(&display_, &Display::rendered, this, showRendered);
  connect(&layer_, &SceneLayer::rendered, this, showRendered);
  beat_.setTimerType(Qt::PreciseTimer);
  connect(&beat_, &QTimer::timeout, this, [this] {
    if (behind_) {
      redraw();
    } else {
      if (upToDate()) beat_.stop();
      update();
    }
  });
}

void Canvas::setTool(Tool& tool, Tool& middle) {
  cancelGesture();
  tool_ = &tool;
  middle_ = &middle;
  if (pointer_) setCursor(activeTool().cursor(*pointer_));
  refresh();
}

void Canvas::borrow(Tool& tool, const QSinglePointEvent& event) {
  if (event.isBeginEvent()) {
    press(event, &tool);
  } else if (gesture_) {
    event.isEndEvent() ? release(event) : move(event);
  }
}

bool Canvas::cancelGesture() {
  const std::unique_ptr<Gesture> gesture = std::move(gesture_);
  if (gesture) gesture->cancel();
  if (!tool_->abandon() && !gesture) return false;
  refresh();
  return true;
}

bool Canvas::upToDate() const {
  return !behind_ && display_.upToDate() && layer_.upToDate();
}

void Canvas::refresh() {
  const bool moving = gesture_ && look().moving;
  behind_ = moving && beat_.isActive();
  if (behind_) return;
  moving ? beat_.start(frameInterval) : beat_.stop();
  redraw();
}

void Canvas::redraw() {
  behind_ = false;
  if (document_.hasPhoto()) {
    // While the artist looks round, the picture stays as it is.
    if (!(document_.lookout() && gesture_ && !document_.onTrial())) display_.show(view_, look());
    refreshLayer();
  }
  update();
  Q_EMIT changed();
}

QString Canvas::hint() const {
  if (!document_.hasPhoto()) return {};
  return original_ ? tr("The original photo") : panning_ ? pan_.hint() : tool_->hint();
}

void Canvas::showOriginal(bool shown) {
  original_ = shown;
  refresh();
}

void Canvas::showWash(Appearance::Wash wash) {
  wash_ = wash;
  refresh();
}

void Canvas::showMarks(bool shown) {
  marks_ = shown;
  refresh();
}

void Canvas::fit() {
  view_.fit();
  refresh();
}

void Canvas::zoomTo(double zoom) {
  view_.zoomTo(zoom, view_.middle());
  refresh();
}

QTransform Canvas::widgetFromPhoto() const {
  return view_.screenFromPhoto() * QTransform::fromScale(1 / devicePixelRatio(), 1 / devicePixelRatio());
}

std::optional<cv::Point2d> Canvas::pixelAt(const QPointF& position) const {
  const cv::Point2d pixel = toCv(widgetFromPhoto().inverted().map(position));
  return document_.hasPhoto() && cv::Rect2d(document_.photo().frame()).contains(pixel) ? std::optional(pixel)
                                                                                       : std::nullopt;
}

std::optional<cv::Point2d> Canvas::pointed() const {
  return pointer_ ? pixelAt(widgetFromPhoto().map(toQt(pointer_->at))) : std::nullopt;
}

bool Canvas::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::TabletPress:
      press(*static_cast<QSinglePointEvent*>(event));
      break;
    case QEvent::MouseMove:
    case QEvent::TabletMove:
      move(*static_cast<QSinglePointEvent*>(event));
      break;
    case QEvent::MouseButtonRelease:
    case QEvent::TabletRelease:
      release(*static_cast<QSinglePointEvent*>(event));
      break;
    case QEvent::NativeGesture:
      if (const auto& pinch = *static_cast<QNativeGestureEvent*>(event);
          pinch.gestureType() == Qt::ZoomNativeGesture) {
        zoomBy(1 + pinch.value(), pinch);
      }
      break;
    case QEvent::Resize:
    case QEvent::DevicePixelRatioChange:
      view_.resize(screenSize());
      refresh();
      return QWidget::event(event);
    case QEvent::FocusOut:
      // The releases of held keys and buttons will go elsewhere.
      cancelGesture();
      panning_ = false;
      showOriginal(false);
      return QWidget::event(event);
    case QEvent::Leave:
      pointer_.reset();
      refreshLayer();
      update();
      return QWidget::event(event);
    default:
      return QWidget::event(event);
  }
  // An accepted pen event is not sent again as a mouse event.
  event->accept();
  return true;
}

void Canvas::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().dark());
  if (!document_.hasPhoto()) return;
  painter.scale(1 / devicePixelRatio(), 1 / devicePixelRatio());
  drawPicture(painter);
  painter.resetTransform();
  if (!original_ && !boxesAlone()) drawMarks(painter);
}

void Canvas::wheelEvent(QWheelEvent* event) {
  zoomBy(std::exp2(event->angleDelta().y() / wheelPerDoubling), *event);
}

void Canvas::keyPressEvent(QKeyEvent* event) {
  if (const cv::Point2d direction = directionOf(event->key()); direction != cv::Point2d()) {
    nudge(document_, direction * (event->modifiers().testFlag(Qt::ShiftModifier) ? longNudge : 1));
  } else if (!holdKey(*event, true)) {
    QWidget::keyPressEvent(event);
  }
}

void Canvas::keyReleaseEvent(QKeyEvent* event) {
  if (!holdKey(*event, false)) QWidget::keyReleaseEvent(event);
}

Appearance Canvas::look() const {
  Appearance result = original_ ? Appearance() : tool_->look();
  result.original = result.original || original_;
  if (!result.original && result.wash == Appearance::Wash::none) result.wash = wash_;
  if (gesture_) gesture_->adjust(result);
  return result;
}

cv::Size Canvas::screenSize() const {
  return {cvCeil(width() * devicePixelRatio()), cvCeil(height() * devicePixelRatio())};
}

cv::Point2d Canvas::screenPosition(const QSinglePointEvent& event) const {
  // An event gives the top left corner of the pixel under the pointer.
  const QPointF origin = mapToGlobal(QPointF());
  return toCv(event.globalPosition() - origin) * devicePixelRatio() + cv::Point2d(0.5, 0.5);
}

Pointer Canvas::pointerOf(const QSinglePointEvent& event) const {
  const cv::Point2d screen = screenPosition(event);
  return {.at = view_.toPhoto(screen),
          .modifiers = event.modifiers(),
          .button = gesture_ ? button_ : event.button(),
          .unit = unit(),
          .eraser = event.pointerType() == QPointingDevice::PointerType::Eraser,
          .screen = screen};
}

void Canvas::press(const QSinglePointEvent& event, Tool* borrowed) {
  if (gesture_ || !document_.hasPhoto() || document_.opening()) return;
  if (!(event.button() & (Qt::LeftButton | Qt::RightButton | Qt::MiddleButton))) return;
  setFocus();
  button_ = event.button();
  pointer_ = pointerOf(event);
  if (!borrowed && button_ == Qt::MiddleButton) borrowed = middle_;
  gesture_ = borrowed ? borrowed->grab(*pointer_) : activeTool().press(*pointer_);
  refresh();
}

void Canvas::move(const QSinglePointEvent& event) {
  if (!document_.hasPhoto()) return;
  pointer_ = pointerOf(event);
  if (gesture_) {
    gesture_->move(*pointer_);
    refresh();
  } else {
    setCursor(activeTool().cursor(*pointer_));
    refreshLayer();
    update();
  }
}

void Canvas::release(const QSinglePointEvent& event) {
  if (!gesture_ || event.button() != button_) return;
  const Pointer pointer = pointerOf(event);
  const std::unique_ptr<Gesture> gesture = std::move(gesture_);
  gesture->move(pointer);
  gesture->finish(pointer);
  refresh();
}

void Canvas::zoomBy(double factor, const QSinglePointEvent& event) {
  view_.zoomTo(view_.zoom() * factor, screenPosition(event));
  if (pointer_) pointer_ = pointerOf(event);
  refresh();
}

bool Canvas::holdKey(const QKeyEvent& event, bool down) {
  if (event.key() != Qt::Key_Space && event.key() != Qt::Key_Backslash) return false;
  if (event.isAutoRepeat()) return true;
  (event.key() == Qt::Key_Space ? panning_ : original_) = down;
  if (pointer_) setCursor(activeTool().cursor(*pointer_));
  refresh();
  return true;
}

void Canvas::drawPicture(QPainter& painter) const {
  const bool lookingRound = boxesAlone() && document_.lookout();
  if (!lookingRound) {
    // The picture is faint until it can follow the camera.
    painter.setOpacity(boxesAlone() ? 0.3 : 1);
    display_.paint(painter, view_);
    painter.setOpacity(1);
  }
  painter.drawImage(0, 0, layer_.image());
  if (!lookingRound) return;
  const QImage& picture = display_.picture().image;
  const double side = insetShare * view_.screen().width, margin = 12 * devicePixelRatio();
  QRectF inset({}, QSizeF(picture.size()).scaled(side, side * 0.75, Qt::KeepAspectRatio));
  inset.moveBottomLeft({margin, view_.screen().height - margin});
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(inset, picture);
}

void Canvas::drawMarks(QPainter& painter) const {
  Overlay overlay(painter, widgetFromPhoto());
  const Preview& preview = document_.preview();
  const Appearance shown = look();
  for (const Object& object : document_.shown().objects) {
    if (shown.original || preview.staged(object.id) || object.atHome() || object.removed ||
        object.marking->insert)
      continue;
    overlay.cutOut(display_.picture().overview, document_.photo().size(), preview.shape(object.id).outline,
                   preview.flatPose(object.id));
  }
  if (gesture_) gesture_->draw(overlay);
  // A tool's marks would hide the edges of what is being dragged, and run a frame ahead of it.
  const bool dragging = document_.onTrial() && std::ranges::all_of(document_.shown().selection, [&](int id) {
                          return preview.staged(id);
                        });
  if (marks_ && !dragging) tool_->draw(overlay, panning_ ? std::nullopt : pointer_);
}

void Canvas::refreshLayer() {
  if (!document_.hasPhoto()) return;
  std::optional<Sketch> sketch;
  if (!original_ && (marks_ || boxesAlone()))
    sketch = tool_->sketch(panning_ ? std::nullopt : pointer_, unit());
  if (!sketch && boxesAlone()) sketch = sceneOf(document_.shown(), document_.preview());
  if (!sketch) return layer_.hide();
  if (gesture_) gesture_->annotate(*sketch);
  layer_.show(std::move(*sketch), view_, devicePixelRatio(), look().moving);
}

}  // namespace restage
