#include "viewport/scene/layer.h"

#include <QOffscreenSurface>
#include <QThread>
#include <opencv2/imgproc.hpp>

#include "viewport/scene/faces.h"
#include "viewport/scene/marks.h"

namespace restage {
namespace {

/// The faces are flat and the floor is faint, so a moving picture of them needs few pixels.
constexpr double movingPixels = 200'000;

/// The eye's lens, with the pixels of the screen.
Camera screenCamera(const Eye& eye, const CanvasView& view) {
  const QPointF centre = view.screenFromPhoto().map(QPointF(eye.camera().centre.x, eye.camera().centre.y));
  return {view.screen(), eye.camera().focal * view.zoom(), {centre.x() - 0.5, centre.y() - 0.5}};
}

cv::Mat viewOf(QImage& image) {
  return {image.height(), image.width(), CV_8UC4, image.bits(), static_cast<size_t>(image.bytesPerLine())};
}

}  // namespace

/// Lives on the lane's thread.
struct SceneLayer::Painter {
  std::optional<Faces> faces;

  QImage draw(const Request& request, QOffscreenSurface* surface) {
    const Camera camera = screenCamera(request.sketch.eye, request.view);
    QImage image(camera.size.width, camera.size.height, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    const cv::Rect area = request.sketch.alone
                              ? frameOf(camera.size)
                              : request.view.onScreen(request.view.visible()) & frameOf(camera.size);
    if (surface && !area.empty() && (request.sketch.floor || !request.sketch.blocks.empty())) {
      if (!faces) faces.emplace(*surface);
      const Camera part{area.size(), camera.focal, camera.centre - cv::Point2d(area.tl())};
      const double share = request.moving ? std::sqrt(movingPixels / area.area()) : 1;
      const cv::Size size = fitted(area.size(), cvCeil(share * std::max(area.width, area.height)));
      QImage drawn = faces->draw(request.sketch, part.resizedTo(size)).convertToFormat(image.format());
      cv::resize(viewOf(drawn), viewOf(image)(area), area.size());
    }
    QPainter painter(&image);
    drawMarks(painter, request.sketch, camera, request.ratio);
    painter.end();
    return image;
  }
};

SceneLayer::SceneLayer() : painter_(std::make_shared<Painter>()) {}

SceneLayer::~SceneLayer() {
  lane_.windUp([this] {
    painter_->faces.reset();
    if (surface_) surface_->moveToThread(thread());
  });
  if (surface_) Faces::dropStaleCalls();
}

void SceneLayer::show(Sketch sketch, const CanvasView& view, double ratio, bool moving) {
  shown_ = true;
  wanted_ = {std::move(sketch), view, ratio, moving};
  if (surface_ || lacksOpenGl_) {
    render();
  } else if (!std::exchange(starting_, true)) {
    startOpenGl();
  }
}

void SceneLayer::hide() {
  shown_ = false;
  wanted_.reset();
  image_ = {};
}

void SceneLayer::startOpenGl() {
  lane_.start(
      {}, [](const Job&) { return Faces::possible() ? QThread::currentThread() : nullptr; },
      [this](QThread* worker) {
        if (worker) surface_ = Faces::makeSurface(*worker);
        if (!surface_ || !surface_->isValid()) doWithoutOpenGl();
        render();
      },
      [this](const QString&) { doWithoutOpenGl(); });
}

void SceneLayer::doWithoutOpenGl() {
  if (std::exchange(lacksOpenGl_, true)) return;
  Q_EMIT failed(tr("OpenGL 3.2 is missing, so boxes are drawn as lines and the floor is not shown."));
}

void SceneLayer::render() {
  if (!wanted_) return;
  lane_.startNext([painter = painter_, request = *std::exchange(wanted_, std::nullopt),
                   surface = lacksOpenGl_ ? nullptr : surface_.get()](
                      const Job&) { return painter->draw(request, surface); },
                  [this](const QImage& image) {
                    if (shown_) image_ = image;
                    Q_EMIT rendered();
                  },
                  [this](const QString&) { doWithoutOpenGl(); });
}

}  // namespace restage
