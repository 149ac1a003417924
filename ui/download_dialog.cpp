#include "ui/download_dialog.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/files.h"
#include "pipeline/engine.h"
#include "ui/theme.h"

namespace restage {

QString sizeOf(const Model& model) {
  int64_t bytes = 0;
  for (const Model& one : withAdapter(model)) bytes += one.bytes();
  return QString::fromStdString(inBytes(bytes));
}

QString needsOf(const Model& model) {
  const auto engine = std::ranges::find(engines(), model.name, &Engine::name);
  return engine == engines().end() ? QString() : QObject::tr("It needs %1.").arg(engine->needs.c_str());
}

void offerDownload(QWidget& window, const Model& model, const std::function<void(const QString&)>& proceed) {
  constexpr int dialogWidth = 480;
  const QString terms = QString::fromStdString(model.terms);
  auto* dialog = new QDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QObject::tr("Download %1").arg(model.name.c_str()));
  auto* form = new QFormLayout(dialog);
  form->addRow(
      paragraph(QObject::tr("%1 from %2 on the Hugging Face Hub. Licence: %3. %4")
                    .arg(sizeOf(model), model.repository.c_str(), model.licence.c_str(), needsOf(model))));
  auto* token = new QLineEdit(dialog);
  token->setObjectName("token");
  token->setEchoMode(QLineEdit::Password);
  token->setPlaceholderText(QObject::tr("Used for this download, and not saved"));
  token->setVisible(!terms.isEmpty());
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* start = buttons->addButton(QObject::tr("Download"), QDialogButtonBox::AcceptRole);
  start->setObjectName("startDownload");
  if (!terms.isEmpty()) {
    QLabel* text = paragraph(terms);
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* consent = new QCheckBox(QObject::tr("I accept these terms"));
    form->addRow(text);
    form->addRow(QObject::tr("Hugging Face token"), token);
    form->addRow(consent);
    start->setEnabled(false);
    QObject::connect(consent, &QCheckBox::toggled, start, &QWidget::setEnabled);
  }
  form->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [dialog, token, proceed] {
    proceed(token->text().trimmed());
    dialog->accept();
  });
  dialog->resize(dialogWidth, form->totalHeightForWidth(dialogWidth));
  dialog->open();
}

}  // namespace restage
