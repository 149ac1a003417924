#include "document/recovery.h"

#include <QDir>
#include <QElapsedTimer>
#include <QUuid>

namespace restage {
namespace {

QString lockOf(const QString& file) {
  return file + ".lock";
}

}  // namespace

Recovery::Recovery(Document& document, const QString& folder, std::chrono::milliseconds pause)
    : document_(document),
      folder_(folder),
      file_(QDir(folder).filePath(QUuid::createUuid().toString(QUuid::Id128) + projectExtension)),
      lock_(lockOf(file_)),
      pause_(pause) {
  QDir().mkpath(folder);
  // It holds clients' photos.
  QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
  lock_.tryLock();
  timer_.setSingleShot(true);
  timer_.setInterval(pause);
  connect(&timer_, &QTimer::timeout, this, &Recovery::keep);
  const auto wake = [this] {
    if (!timer_.isActive()) timer_.start();
  };
  connect(&document, &Document::stepped, this, wake);
  connect(&document, &Document::opened, this, wake);
  connect(&document, &Document::saved, this, wake);
}

Recovery::~Recovery() {
  lane_.windUp([] {});
  QFile::remove(file_);
}

void Recovery::keep() {
  if (lane_.busy()) return timer_.start();
  if (!document_.hasUnsavedWork()) {
    QFile::remove(file_);
    return;
  }
  Project project = document_.project();
  // Drawing them would take the cores from the artist, and they can be drawn again.
  for (Arrangement& arrangement : project.arrangements) arrangement.picture.reset();
  lane_.start(
      {},
      [project, path = QFileInfo(file_).filesystemFilePath()](const Job& job) {
        QElapsedTimer clock;
        clock.start();
        writeFile(encodeProject(project, path, job), job);
        return std::chrono::milliseconds(clock.elapsed());
      },
      [this](std::chrono::milliseconds taken) { timer_.setInterval(std::max(pause_, 10 * taken)); },
      [this](const QString& cause) {
        if (!std::exchange(warned_, true))
          Q_EMIT document_.failed(tr("Autosave has failed, so save your work. %1").arg(cause));
      });
}

std::vector<Recovery::Orphan> Recovery::orphans() const {
  std::vector<Orphan> found;
  for (const QFileInfo& file :
       QDir(folder_).entryInfoList({QString("*") + projectExtension}, QDir::Files, QDir::Time)) {
    QLockFile lock(lockOf(file.filePath()));
    lock.setStaleLockTime(0);
    if (file.filePath() != file_ && lock.tryLock()) found.push_back({file.filePath(), file.lastModified()});
  }
  return found;
}

void Recovery::restore(const Orphan& orphan) {
  Source source = Source::fromFile(QFileInfo(orphan.file).filesystemFilePath());
  source.name = tr("the recovered work");
  source.recovered = true;
  connect(
      &document_, &Document::opened, this,
      [this, orphan] {
        if (!document_.source().recovered) return;
        QFile::remove(file_);
        QFile::rename(orphan.file, file_);
      },
      Qt::SingleShotConnection);
  document_.open(source);
}

}  // namespace restage
