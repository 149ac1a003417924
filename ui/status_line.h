#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QStatusBar>

#include "viewport/canvas.h"

namespace restage {

/// The tool's hint on the left; on the right, the running job with Cancel, or Resume after one.
class StatusLine : public QStatusBar {
  Q_OBJECT

 public:
  StatusLine(Document& document, const Canvas& canvas);

 private:
  void showProgress();

  Document& document_;
  QLabel* activity_;
  QProgressBar* bar_;
  QPushButton* cancel_;
  QPushButton* resume_;
};

}  // namespace restage
