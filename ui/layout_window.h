#pragma once

#include <QDialog>
#include <QLabel>

#include "document/document.h"

namespace restage {

/// The source and target layout images side by side. They follow the edit while the window is open.
class LayoutWindow : public QDialog {
  Q_OBJECT

 public:
  /// Its Export button triggers `exportAction`.
  LayoutWindow(const Document& document, QAction& exportAction, QWidget& parent);

 protected:
  void showEvent(QShowEvent*) override { showLayouts(); }

 private:
  void showLayouts();

  const Document& document_;
  std::array<QLabel*, 2> pictures_{};
};

}  // namespace restage
