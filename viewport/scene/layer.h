#pragma once

#include <QImage>

#include "document/lane.h"
#include "viewport/scene/sketch.h"
#include "viewport/view.h"

class QOffscreenSurface;

namespace restage {

/// Keeps a picture of a sketch drawn, to lie over the canvas. OpenGL is started for the first sketch, and it
/// and all drawing stay off the window's thread. Without it the picture has lines and handles but no faces.
class SceneLayer : public QObject {
  Q_OBJECT

 public:
  SceneLayer();
  ~SceneLayer() override;

  /// `ratio` device pixels are a unit of the widget. While `moving`, speed matters more than sharpness.
  void show(Sketch sketch, const CanvasView& view, double ratio, bool moving);
  void hide();

  /// The size of the view's screen; null while there is nothing to show.
  const QImage& image() const { return image_; }
  /// Whether the image is of the sketch last asked for.
  bool upToDate() const { return !lane_.busy() && !wanted_; }
  /// Known once the first sketch has been drawn.
  bool lacksOpenGl() const { return lacksOpenGl_; }

 Q_SIGNALS:
  void rendered();
  void failed(const QString& cause);

 private:
  struct Request {
    Sketch sketch;
    CanvasView view;
    double ratio = 1;
    bool moving = false;
  };
  struct Painter;

  void startOpenGl();
  void doWithoutOpenGl();
  void render();

  std::unique_ptr<QOffscreenSurface> surface_;
  std::shared_ptr<Painter> painter_;
  std::optional<Request> wanted_;
  bool shown_ = false;
  bool starting_ = false;
  bool lacksOpenGl_ = false;
  QImage image_;
  Lane lane_;
};

}  // namespace restage
