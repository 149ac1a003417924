#pragma once

#include <QMimeData>
#include <QWidget>

#include "document/document.h"

namespace restage {

/// The dialogs and questions by which photos come in and go out. None of them blocks.
class FileFlow : public QObject {
  Q_OBJECT

 public:
  FileFlow(Document& document, QWidget& window) : document_(document), window_(window) {}

  void chooseOpen();
  void chooseExport();
  void paste();
  /// Whether dropped or pasted `data` has a local file or a picture.
  static bool offersPhoto(const QMimeData& data);
  void open(const QMimeData& data);
  void open(const Source& source);

  /// Whether there are unexported edits, or an export is still running.
  bool wouldLoseWork() const;
  /// Calls `proceed` at once or, if work would be lost, once the artist has agreed.
  void confirmLoss(const std::function<void()>& proceed);

 Q_SIGNALS:
  void failed(const QString& cause);

 private:
  /// Where the dialogs start.
  QString folder() const;

  Document& document_;
  QWidget& window_;
  QString exportFolder_;
};

}  // namespace restage
