#include "ui/arrangement_bar.h"

#include <QInputDialog>

#include "document/arrangements.h"

namespace restage {

ArrangementPicker::ArrangementPicker(Document& document) {
  setObjectName("arrangements");
  setToolTip(tr("The arrangement on show"));
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  const auto follow = [this, &document] {
    setEnabled(document.hasPhoto());
    clear();
    for (const Arrangement& arrangement : document.book().all) addItem(arrangement.name);
    setCurrentIndex(static_cast<int>(document.book().current));
  };
  connect(&document, &Document::opened, this, follow);
  connect(&document, &Document::stepped, this, follow);
  connect(this, &QComboBox::activated, this, [&document](int index) { showArrangement(document, index); });
  follow();
}

void askArrangementName(Document& document, QWidget& window) {
  auto* dialog = new QInputDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(ArrangementPicker::tr("Rename the Arrangement"));
  dialog->setLabelText(ArrangementPicker::tr("Name"));
  dialog->setTextValue(document.book().all[document.book().current].name);
  QObject::connect(dialog, &QInputDialog::textValueSelected, &document,
                   [&document](const QString& name) { renameArrangement(document, name.simplified()); });
  dialog->open();
}

}  // namespace restage
