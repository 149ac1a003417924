#pragma once

#include <QPainter>

#include "document/document.h"
#include "viewport/renderer.h"
#include "viewport/view.h"

namespace restage {

/// Keeps a picture of the document drawn. Pictures are rendered on a lane, the newest wish next, so however
/// long one takes the window goes on; meanwhile the last one is shown, panned and zoomed to the view.
class Display : public QObject {
  Q_OBJECT

 public:
  explicit Display(const Document& document);

  /// Asks for a picture of the document as it is now.
  void show(const CanvasView& view, const Appearance& look);
  /// `painter` works in device pixels.
  void paint(QPainter& painter, const CanvasView& view) const;

  const Picture& picture() const { return picture_; }
  /// Whether the picture is the one last asked for.
  bool upToDate() const { return !lane_.busy(); }

 Q_SIGNALS:
  void rendered();
  void failed(const QString& cause);

 private:
  void reset();

  const Document& document_;
  std::shared_ptr<Renderer> renderer_;

  Picture picture_;
  Lane lane_;
};

}  // namespace restage
