#pragma once

#include <QMainWindow>
#include <QStackedWidget>

#include "ui/banner.h"
#include "ui/commands.h"

namespace restage {

/// The editor: one document, its canvas, and everything round them.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  ~MainWindow() override;

  Document& document() { return document_; }
  Canvas& canvas() { return *canvas_; }
  const Toolbox& toolbox() const { return toolbox_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void layOut();
  void connectNews();
  void showTitle();
  void showPhoto();

  Document document_;
  QStackedWidget* pages_ = new QStackedWidget(this);
  Canvas* canvas_ = new Canvas(document_, pages_);
  Banner* banner_ = new Banner(pages_);
  FileFlow files_{document_, *this};
  Toolbox toolbox_{document_, *canvas_};
  Commands commands_{*this, document_, *canvas_, files_, toolbox_};
  bool mayClose_ = false;
};

}  // namespace restage
