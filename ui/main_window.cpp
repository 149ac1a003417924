#include "ui/main_window.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QScreen>
#include <QStyle>

#include "ui/bars.h"
#include "ui/layout_window.h"
#include "ui/model_manager.h"
#include "ui/navigator.h"
#include "ui/status_line.h"
#include "ui/welcome.h"

namespace restage {
namespace {

constexpr QSize preferredSize(1440, 900);

}  // namespace

MainWindow::MainWindow() {
  setWindowTitle("Restage");
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  layOut();
  connectNews();
  connect(&document_, &Document::opened, this, &MainWindow::showPhoto);
  connect(&document_, &Document::stepped, this, &MainWindow::showTitle);
  connect(&document_, &Document::saved, this, &MainWindow::showTitle);
  // Its frame needs room too.
  resize(preferredSize.boundedTo(screen()->availableSize() -
                                 QSize(0, 2 * style()->pixelMetric(QStyle::PM_TitleBarHeight))));
}

MainWindow::~MainWindow() {
  // Qt would destroy the widgets only after the members that they refer to.
  qDeleteAll(findChildren<LayoutWindow*>());
  qDeleteAll(findChildren<ModelManager*>());
  delete statusBar();
  delete takeCentralWidget();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (mayClose_ || !files_.wouldLoseWork()) return;
  event->ignore();
  files_.confirmLoss([this] {
    mayClose_ = true;
    close();
  });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!FileFlow::offersPhoto(*event->mimeData())) return;
  // Never a move, which would have the sender delete the file.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  const bool lends = event->modifiers().testFlag(Qt::ShiftModifier);
  files_.receive(*event->mimeData(), lends ? FileFlow::Opaque::lendsAnObject : FileFlow::Opaque::opens,
                 canvas_->pixelAt(canvas_->mapFrom(this, event->position())));
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::layOut() {
  auto* welcome = new Welcome;
  connect(welcome, &Welcome::openWanted, &files_, &FileFlow::chooseOpen);
  connect(welcome, &Welcome::sampleWanted, commands_.named("openSample"), &QAction::trigger);
  pages_->addWidget(welcome);
  pages_->addWidget(canvas_);
  new Navigator(pages_, document_, *canvas_, commands_, toolbox_);

  auto* middle = new QWidget;
  auto* row = new QHBoxLayout(middle);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(0);
  row->addWidget(pages_, 1);
  row->addWidget(makeSidePanel(commands_, toolbox_, document_, *canvas_));
  setCentralWidget(middle);
  addToolBar(Qt::TopToolBarArea, makeTopBar(commands_, toolbox_, *canvas_));
  addToolBar(Qt::LeftToolBarArea, makeToolBar(toolbox_));
  setStatusBar(new StatusLine(document_, *canvas_));
}

void MainWindow::connectNews() {
  banner_->follow(document_);
  connect(&files_, &FileFlow::failed, banner_, &Banner::warn);
  connect(&canvas_->display(), &Display::failed, banner_, &Banner::warn);
  connect(&canvas_->layer(), &SceneLayer::failed, banner_, &Banner::warn);
}

void MainWindow::showTitle() {
  const cv::Size size = document_.photo().size();
  const std::optional<std::filesystem::path>& project = document_.projectFile();
  // Qt takes "[*]" in a title for a mark of its own, unless it is doubled.
  const QString name =
      QString(project ? QFileInfo(*project).fileName() : document_.source().name).replace("[*]", "[*][*]");
  setWindowTitle(
      tr("%1 (%2 × %3)[*] – Restage").arg(name, QString::number(size.width), QString::number(size.height)));
  setWindowModified(document_.hasUnsavedWork());
}

void MainWindow::showPhoto() {
  showTitle();
  pages_->setCurrentWidget(canvas_);
  canvas_->setFocus();
}

}  // namespace restage
