#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QTimer>

#include "document/document.h"

namespace restage {

/// Keeps a document's unsaved work in a folder, from which the next start can offer it back after a crash.
class Recovery : public QObject {
  Q_OBJECT

 public:
  /// The work is written `pause` after it has changed, or later if writing is slow.
  Recovery(Document& document, const QString& folder,
           std::chrono::milliseconds pause = std::chrono::seconds(3));
  /// The artist has saved or discarded the work by now.
  ~Recovery() override;

  struct Orphan {
    QString file;
    QDateTime written;
  };

  /// What programs that no longer run have left, newest first.
  std::vector<Orphan> orphans() const;
  /// Opens it as unsaved work. Its file stays until that has been kept afresh, saved or discarded.
  void restore(const Orphan& orphan);

  /// Whether the file holds the work as it is now.
  bool upToDate() const { return !timer_.isActive() && !lane_.busy(); }

 private:
  void keep();

  Document& document_;
  QString folder_;
  QString file_;
  QLockFile lock_;
  std::chrono::milliseconds pause_;
  QTimer timer_;
  bool warned_ = false;
  Lane lane_{this};
};

}  // namespace restage
