#include "viewport/display.h"

#include "viewport/screen_profile.h"

namespace restage {
namespace {

constexpr int checkerSide = 10;

QBrush checkerboard() {
  QImage tile(2 * checkerSide, 2 * checkerSide, QImage::Format_RGB32);
  tile.fill(qRgb(150, 150, 150));
  QPainter painter(&tile);
  for (const int at : {0, checkerSide})
    painter.fillRect(at, at, checkerSide, checkerSide, QColor(110, 110, 110));
  painter.end();
  return tile;
}

QRect toQt(const cv::Rect& rect) {
  return {rect.x, rect.y, rect.width, rect.height};
}

}  // namespace

Display::Display(const Document& document) : document_(document) {
  connect(&document, &Document::opened, this, &Display::reset);
}

void Display::show(const CanvasView& view, const Appearance& look) {
  const cv::Rect area = view.visible();
  if (!renderer_ || area.empty()) return;
  const Variation* variation = document_.variations().shown();
  const RenderRequest request{area, view.onScreen(area).size(),
                              variation ? variation->stage : document_.preview().stage(),
                              variation ? variation->edit : document_.preview().edit(), look};
  lane_.startNext([renderer = renderer_, request](const Job&) { return renderer->render(request); },
                  [this](const Picture& picture) {
                    picture_ = picture;
                    Q_EMIT rendered();
                  },
                  [this](const QString& cause) { Q_EMIT failed(cause); });
}

void Display::paint(QPainter& painter, const CanvasView& view) const {
  if (picture_.image.isNull()) return;
  const QRect whole = toQt(view.onScreen(document_.photo().frame()));
  const QRect drawn = toQt(view.onScreen(picture_.area));
  if (picture_.transparent) painter.fillRect(whole, checkerboard());
  if ((picture_.area & view.visible()) != view.visible()) {
    painter.save();
    painter.setClipRegion(QRegion(toQt(view.onScreen(view.visible()))) - drawn);
    painter.drawImage(whole, picture_.overview);
    painter.restore();
  }
  painter.drawImage(drawn, picture_.image);
}

void Display::reset() {
  lane_.cancel();

  picture_ = {};
  renderer_ = std::make_shared<Renderer>(document_.photo(), Monitor(screenProfile()));
}

}  // namespace restage
