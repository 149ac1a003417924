#include "ui/main_window.h"

#include <QCloseEvent>
#include <QHBoxLayout>
#include <QScreen>

#include "ui/bars.h"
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
  resize(preferredSize.boundedTo(screen()->availableSize()));
}

MainWindow::~MainWindow() {
  // Qt would destroy the widgets only after the members that they refer to.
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
  files_.open(*event->mimeData());
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::layOut() {
  auto* welcome = new Welcome;
  connect(welcome, &Welcome::openWanted, &files_, &FileFlow::chooseOpen);
  connect(welcome, &Welcome::sampleWanted, commands_.named("openSample"), &QAction::trigger);
  pages_->addWidget(welcome);
  pages_->addWidget(canvas_);

  auto* middle = new QWidget;
  auto* row = new QHBoxLayout(middle);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(0);
  row->addWidget(pages_, 1);
  row->addWidget(makeObjectPanel(commands_, document_, *canvas_));
  setCentralWidget(middle);
  addToolBar(Qt::TopToolBarArea, makeTopBar(commands_, toolbox_, *canvas_));
  addToolBar(Qt::LeftToolBarArea, makeToolBar(toolbox_));
  setStatusBar(new StatusLine(document_, *canvas_));
}

void MainWindow::connectNews() {
  connect(&document_, &Document::failed, banner_, &Banner::warn);
  connect(&files_, &FileFlow::failed, banner_, &Banner::warn);
  connect(&canvas_->display(), &Display::failed, banner_, &Banner::warn);
  connect(&document_, &Document::exported, banner_, [this](const std::filesystem::path& path) {
    banner_->tell(tr("Exported %1").arg(QString::fromStdString(path.string())));
  });
  connect(&document_, &Document::changed, banner_, [this] {
    if (document_.hasPhoto()) banner_->setMissing(document_.workshop().perception().missing());
  });
  connect(banner_, &Banner::retry, &document_, &Document::resume);
}

void MainWindow::showPhoto() {
  const cv::Size size = document_.photo().size();
  // Qt takes "[*]" in a title for a mark of its own, unless it is doubled.
  const QString name = QString(document_.source().name).replace("[*]", "[*][*]");
  setWindowTitle(
      tr("%1 (%2 × %3) – Restage").arg(name, QString::number(size.width), QString::number(size.height)));
  pages_->setCurrentWidget(canvas_);
  canvas_->setFocus();
  banner_->clear();
}

}  // namespace restage
