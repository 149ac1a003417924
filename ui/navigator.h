#pragma once

#include <QFrame>

#include "ui/commands.h"

namespace restage {

/// The camera's controls, which float over the bottom right corner of `parent`: pads to drag, for a pen; the
/// choice between looking round and changing the picture; and one line on which of them has happened.
class Navigator : public QFrame {
  Q_OBJECT

 public:
  Navigator(QWidget* parent, Document& document, Canvas& canvas, const Commands& commands, Toolbox& toolbox);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void place();
};

}  // namespace restage
