#pragma once

#include <QWidget>

#include "viewport/display.h"
#include "viewport/tools/pan_tool.h"

class QSinglePointEvent;

namespace restage {

/// Shows the document and hands the pointer to a tool. Only here do the widget's units meet device pixels.
class Canvas : public QWidget {
  Q_OBJECT

 public:
  explicit Canvas(Document& document, QWidget* parent = nullptr);

  /// `tool` must outlive its use here. Cancels a gesture in progress.
  void setTool(Tool& tool);
  Tool& panTool() { return pan_; }
  /// Returns whether there was one.
  bool cancelGesture();
  QString hint() const;

  void showOriginal(bool shown);
  void showRegion(bool shown);
  void showMarks(bool shown);

  const View& view() const { return view_; }
  void fit();
  /// About the middle of the canvas.
  void zoomTo(double zoom);
  QTransform widgetFromPhoto() const;
  const Display& display() const { return display_; }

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
  Look look() const;
  cv::Size screenSize() const;
  cv::Point2d screenPosition(const QSinglePointEvent& event) const;
  Pointer pointerOf(const QSinglePointEvent& event) const;

  void press(const QSinglePointEvent& event);
  void move(const QSinglePointEvent& event);
  void release(const QSinglePointEvent& event);
  void zoomBy(double factor, const QSinglePointEvent& event);
  bool holdKey(const QKeyEvent& event, bool down);
  void drawMarks(QPainter& painter) const;
  void refresh();

  Document& document_;
  View view_;
  Display display_;
  PanTool pan_{view_};
  Tool* tool_ = &pan_;
  std::unique_ptr<Gesture> gesture_;
  Qt::MouseButton button_ = Qt::LeftButton;  ///< The one that holds the gesture.
  std::optional<Pointer> pointer_;
  bool panning_ = false;
  bool original_ = false;
  bool region_ = false;
  bool marks_ = true;
};

}  // namespace restage
