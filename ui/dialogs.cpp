#include "ui/dialogs.h"

namespace restage {

QFileDialog* makeFileDialog(QWidget& window, const QString& title, const QString& folder) {
  auto* dialog = new QFileDialog(&window, title, folder);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setViewMode(QFileDialog::List);
  return dialog;
}

QMessageBox* makeQuestion(QWidget& window, const QString& title, const QString& text) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, title, {}, QMessageBox::NoButton, &window);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(text);
  return box;
}

std::filesystem::path pathOf(const QString& name) {
  return QFile::encodeName(name).toStdString();
}

}  // namespace restage
