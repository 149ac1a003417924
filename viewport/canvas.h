#pragma once

#include <QWidget>

#include <QTimer>
#include "viewport/display.h"
#include "viewport/scene/layer.h"
#include "viewport/tools/pan_tool.h"

class QSinglePointEvent;

namespace restage {

/// Shows the document and hands the pointer to a tool. Only here do the widget's units meet device pixels.
class Canvas : public QWidget {
  Q_OBJECT

 public:
  explicit Canvas(Document& document, QWidget* parent = nullptr);

  /// `middle` has the middle button. Both must outlive their use here. Cancels a gesture in progress.
  void setTool(Tool& tool, Tool& middle);
  Tool& panTool() { return pan_; }
  /// Takes another widget's press, move or release as the canvas's own, for `tool`.
  void borrow(Tool& tool, const QSinglePointEvent& event);
  /// Ends a gesture, and what earlier clicks have begun. Returns whether there was either.
  bool cancelGesture();
  /// Shows what the tool wants now, after a change that the document does not know of.
  void refresh();
  /// Whether all that was asked for has been rendered.
  bool upToDate() const;
  QString hint() const;

  void showOriginal(bool shown);
  /// Tints the edit region, the invented surfaces, or neither.
  void showWash(Appearance::Wash wash);
  void showMarks(bool shown);

  const CanvasView& view() const { return view_; }
  void fit();
  /// About the middle of the canvas.
  void zoomTo(double zoom);
  QTransform widgetFromPhoto() const;
  /// The photo's pixels to one unit of the widget.
  double unit() const { return devicePixelRatio() / view_.zoom(); }
  /// The pixel of the photo at a place of the widget; nothing beside the photo.
  std::optional<cv::Point2d> pixelAt(const QPointF& position) const;
  /// The same under the pointer.
  std::optional<cv::Point2d> pointed() const;
  const Display& display() const { return display_; }
  const SceneLayer& layer() const { return layer_; }

 Q_SIGNALS:
  /// The view or the hint may differ.
  void changed();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;

 private:
  Tool& activeTool() { return panning_ ? pan_ : *tool_; }
  Appearance look() const;
  cv::Size screenSize() const;
  cv::Point2d screenPosition(const QSinglePointEvent& event) const;
  Pointer pointerOf(const QSinglePointEvent& event) const;

  void press(const QSinglePointEvent& event, Tool* borrowed = nullptr);
  void move(const QSinglePointEvent& event);
  void release(const QSinglePointEvent& event);
  void zoomBy(double factor, const QSinglePointEvent& event);
  bool holdKey(const QKeyEvent& event, bool down);
  /// Whether the eye is where the picture cannot be drawn from, so that the boxes stand alone.
  bool boxesAlone() const { return !look().original && !document_.preview().pictured(); }
  void drawPicture(QPainter& painter) const;
  void drawMarks(QPainter& painter) const;
  void redraw();
  void refreshLayer();

  Document& document_;
  CanvasView view_;
  Display display_;
  SceneLayer layer_;
  QTimer beat_;          ///< Paces the frames of a drag.
  bool behind_ = false;  ///< Whether a change waits for the next beat.
  PanTool pan_{view_};
  Tool* tool_ = &pan_;
  Tool* middle_ = &pan_;
  std::unique_ptr<Gesture> gesture_;
  Qt::MouseButton button_ = Qt::LeftButton;  ///< The one that holds the gesture.
  std::optional<Pointer> pointer_;
  bool panning_ = false;
  bool original_ = false;
  Appearance::Wash wash_ = Appearance::Wash::none;
  bool marks_ = true;
};

}  // namespace restage
