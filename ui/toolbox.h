#pragma once

#include <QActionGroup>
#include <QSlider>

#include "viewport/canvas.h"

namespace restage {

/// The canvas's tools, each with the action that chooses it, and the brush size that three of them share.
class Toolbox : public QObject {
  Q_OBJECT

 public:
  Toolbox(Document& document, Canvas& canvas);

  QList<QAction*> actions() const { return choices_.actions(); }
  /// Whether the tool is one of the brushes.
  bool brushing() const { return brushing_; }
  QWidget* makeSizeControl();
  /// Larger by `steps`, or smaller if negative.
  void resizeBrush(int steps);

 Q_SIGNALS:
  void brushChanged();

 private:
  QAction* add(const QString& name, const QString& text, Qt::Key key, Tool& tool);
  Tool& keep(std::unique_ptr<Tool> tool);
  void setDiameter(int diameter);

  Canvas& canvas_;
  std::vector<std::unique_ptr<Tool>> tools_;
  QActionGroup choices_{this};
  int diameter_ = 40;
  bool brushing_ = false;
};

}  // namespace restage
