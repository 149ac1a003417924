#include "ui/welcome.h"

#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>

#include "document/sample.h"
#include "pipeline/sample.h"
#include "ui/theme.h"

namespace restage {

Welcome::Welcome() {
  setObjectName("welcome");
  setAttribute(Qt::WA_StyledBackground);

  auto* open = new QPushButton(tr("Open a Photo…"));
  open->setObjectName("primary");
  connect(open, &QPushButton::clicked, this, &Welcome::openWanted);

  auto* sample = new QToolButton;
  sample->setObjectName("sample");
  sample->setIcon(QIcon(samplePicture));
  sample->setIconSize({300, 200});
  sample->setText(tr("Or try this room"));
  sample->setToolTip(QString::fromStdString(bundledSample().credit));
  sample->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
  sample->setCursor(Qt::PointingHandCursor);
  connect(sample, &QToolButton::clicked, this, &Welcome::sampleWanted);

  auto* column = new QVBoxLayout(this);
  const auto add = [&](QWidget* widget, int gapBelow) {
    column->addWidget(widget, 0, Qt::AlignHCenter);
    column->addSpacing(gapBelow);
  };
  column->addStretch();
  add(plainLabel(tr("Drop or paste a photo here"), "title"), 0);
  add(plainLabel(tr("Click a thing, drag it, export. Your photos stay on this machine."), "quiet"), 14);
  add(open, 30);
  add(sample, 0);
  column->addStretch();
}

}  // namespace restage
