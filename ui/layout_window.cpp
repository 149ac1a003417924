#include "ui/layout_window.h"

#include <QAction>
#include <QGridLayout>
#include <QPushButton>

#include "document/layouts.h"
#include "ui/theme.h"

namespace restage {
namespace {

constexpr int pictureSide = 400;

}  // namespace

LayoutWindow::LayoutWindow(const Document& document, QAction& exportAction, QWidget& parent)
    : QDialog(&parent, Qt::Tool), document_(document) {
  setWindowTitle(tr("Layout Images"));
  auto* grid = new QGridLayout(this);
  grid->setSizeConstraint(QLayout::SetFixedSize);
  grid->addWidget(plainLabel(tr("Source"), "heading"), 0, 0);
  grid->addWidget(plainLabel(tr("Target"), "heading"), 0, 1);
  pictures_ = {plainLabel({}, "sourceLayout"), plainLabel({}, "targetLayout")};
  for (const int column : {0, 1}) grid->addWidget(pictures_[column], 1, column);
  auto* button = new QPushButton(tr("Export…"));
  grid->addWidget(button, 2, 1, Qt::AlignRight);
  connect(button, &QPushButton::clicked, &exportAction, &QAction::trigger);
  connect(&document, &Document::changed, this, [this] {
    if (isVisible() && !document_.onTrial()) showLayouts();
  });
}

void LayoutWindow::showLayouts() {
  const std::array<Layout, 2> layouts = layoutsOf(document_);
  const cv::Size photo = document_.photo().size();
  const QSize size = QSize(photo.width, photo.height)
                         .scaled(QSize(pictureSide, pictureSide) * devicePixelRatio(), Qt::KeepAspectRatio)
                         .expandedTo({1, 1});
  for (size_t i = 0; i < layouts.size(); ++i) {
    const cv::Mat3b pixels = layouts[i].draw({size.width(), size.height()});
    QPixmap picture = QPixmap::fromImage(QImage(pixels.data, pixels.cols, pixels.rows,
                                                static_cast<qsizetype>(pixels.step), QImage::Format_RGB888));
    picture.setDevicePixelRatio(devicePixelRatio());
    pictures_[i]->setPixmap(picture);
  }
}

}  // namespace restage
