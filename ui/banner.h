#pragma once

#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QTimer>

#include "document/document.h"

namespace restage {

/// One line of news that floats over the top of its parent, so that the photo never shifts under the pointer.
class Banner : public QFrame {
  Q_OBJECT

 public:
  explicit Banner(QWidget* parent);

  /// Shows its news, its failures and the models that it misses.
  void follow(Document& document);
  /// Goes by itself.
  void tell(const QString& news);
  /// Stays until it is dismissed.
  void warn(const QString& trouble);
  /// What is missing, with a Retry button: shown whenever there is no other news. Empty clears it.
  void setMissing(const QString& missing);
  /// Drops what `tell` or `warn` said.
  void clear();

  /// Empty while hidden.
  QString text() const { return isHidden() ? QString() : label_->text(); }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void dismiss();
  void present();
  void place();

  QLabel* label_;
  QPushButton* retry_;
  QTimer expiry_;
  QString news_;
  QString missing_;
  bool missingDismissed_ = false;
};

}  // namespace restage
