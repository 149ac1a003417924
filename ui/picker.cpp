#include "ui/picker.h"

#include <QDialogButtonBox>
#include <QShortcut>
#include <QVBoxLayout>

#include "ui/banner.h"
#include "ui/status_line.h"

namespace restage {

Picker::Picker(const Source& source, QWidget& parent) : QDialog(&parent) {
  setWindowTitle(tr("Pick the Object to Add"));
  setAttribute(Qt::WA_DeleteOnClose);
  resize(parent.size() * 0.8);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* add = buttons->addButton(tr("Add"), QDialogButtonBox::AcceptRole);
  add->setObjectName("addPicked");
  add->setDefault(true);
  add->setEnabled(false);
  buttons->setContentsMargins(10, 4, 10, 10);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(canvas_, 1);
  column->addWidget(new StatusLine(document_, *canvas_));
  column->addWidget(buttons);

  (new Banner(canvas_))->follow(document_);
  new QShortcut(QKeySequence::Undo, this, [this] { document_.history().undo(); });
  connect(&document_, &Document::changed, add, [this, add] {
    const Object* object = document_.composition().current();
    const restage::Shape* shape = object ? &document_.preview().shape(object->id) : nullptr;
    // Its real size comes from the depth, so that must have been measured too.
    add->setEnabled(shape && shape->state == Shape::State::matted && shape->matte &&
                    !document_.workshop().perception().lane().busy());
  });
  canvas_->setTool(select_, canvas_->panTool());
  document_.open(source);
}

Picker::~Picker() {
  // Qt would destroy the widgets only after the members that they refer to.
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

}  // namespace restage
