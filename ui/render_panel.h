#pragma once

#include <QListWidget>

#include "ui/engine_form.h"

namespace restage {

/// The engines' side of the window: their settings, and the history of what they have drawn.
class RenderPanel : public QWidget {
  Q_OBJECT

 public:
  /// It carries out `render`, and enables `apply` while a variation is previewed.
  RenderPanel(Document& document, QAction& render, QAction& apply);

 Q_SIGNALS:
  /// A render has begun, and the panel should be in view.
  void wanted();

 private:
  void showHistory();

  Variations& variations_;
  EngineForm* form_;
  QListWidget* list_ = new QListWidget;
};

}  // namespace restage
