#include "ui/file_flow.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <algorithm>

namespace restage {
namespace {

/// Decoded by Photo itself, which keeps their profile and depth. Lossless ones first.
constexpr std::array encodedTypes = {"image/png", "image/tiff", "image/jpeg", "image/webp"};

std::filesystem::path pathOf(const QString& name) {
  return QFile::encodeName(name).toStdString();
}

QString localFile(const QMimeData& data) {
  const QList<QUrl> urls = data.urls();
  const auto local = std::ranges::find_if(urls, &QUrl::isLocalFile);
  return local == urls.end() ? QString() : local->toLocalFile();
}

QFileDialog* makeDialog(QWidget& window, const QString& title, const QString& folder) {
  auto* dialog = new QFileDialog(&window, title, folder);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setViewMode(QFileDialog::List);
  return dialog;
}

QString filterOf(const ExportFormat& format) {
  QStringList patterns;
  for (const std::string& extension : format.extensions) patterns << '*' + QString::fromStdString(extension);
  return QString("%1 (%2)").arg(QString::fromStdString(format.name), patterns.join(' '));
}

/// Offers every format, starting with that of `extension`. A name typed without one gets the chosen format's.
void offerFormats(QFileDialog& dialog, const std::string& extension) {
  const std::vector<ExportFormat> formats = exportFormats();
  QStringList filters;
  for (const ExportFormat& format : formats) filters << filterOf(format);
  dialog.setNameFilters(filters);
  for (const ExportFormat& format : formats) {
    if (std::ranges::count(format.extensions, extension) > 0) dialog.selectNameFilter(filterOf(format));
  }
  dialog.setDefaultSuffix(QString::fromStdString(extension));
  QObject::connect(&dialog, &QFileDialog::filterSelected, [&dialog, formats](const QString& filter) {
    const auto chosen = std::ranges::find(formats, filter, filterOf);
    if (chosen != formats.end()) dialog.setDefaultSuffix(QString::fromStdString(chosen->extensions.front()));
  });
}

}  // namespace

void FileFlow::chooseOpen() {
  QFileDialog* dialog = makeDialog(window_, tr("Open a Photo"), folder());
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->setNameFilters(
      {tr("Photos (*.jpg *.jpeg *.png *.tif *.tiff *.webp *.heic *.heif *.avif)"), tr("All files (*)")});
  // Queued, so that a question does not open under a dialog that is still closing.
  connect(
      dialog, &QFileDialog::fileSelected, this,
      [this](const QString& name) { open(Source::fromFile(pathOf(name))); }, Qt::QueuedConnection);
  dialog->open();
}

void FileFlow::chooseExport() {
  QFileDialog* dialog = makeDialog(window_, tr("Export"), exportFolder_.isEmpty() ? folder() : exportFolder_);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setLabelText(QFileDialog::Accept, tr("Export"));
  const std::string extension = document_.photo().defaultExtension();
  offerFormats(*dialog, extension);
  dialog->selectFile(
      tr("%1-restaged%2")
          .arg(QFileInfo(document_.source().name).completeBaseName(), QString::fromStdString(extension)));
  connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& name) {
    exportFolder_ = QFileInfo(name).absolutePath();
    document_.exportTo(pathOf(name));
  });
  dialog->open();
}

void FileFlow::paste() {
  const QMimeData* data = QApplication::clipboard()->mimeData();
  if (data && offersPhoto(*data)) {
    open(*data);
  } else {
    Q_EMIT failed(tr("The clipboard holds no picture."));
  }
}

bool FileFlow::offersPhoto(const QMimeData& data) {
  return !localFile(data).isEmpty() || data.hasImage() ||
         std::ranges::any_of(encodedTypes, [&](const char* type) { return data.hasFormat(type); });
}

void FileFlow::open(const QMimeData& data) {
  if (const QString name = localFile(data); !name.isEmpty()) return open(Source::fromFile(pathOf(name)));
  const QString name = tr("Pasted picture");
  for (const char* type : encodedTypes) {
    if (data.hasFormat(type)) return open(Source::fromBytes(name, data.data(type)));
  }
  open(Source::fromImage(name, qvariant_cast<QImage>(data.imageData())));
}

void FileFlow::open(const Source& source) {
  confirmLoss([this, source] { document_.open(source); });
}

bool FileFlow::wouldLoseWork() const {
  return document_.hasUnexportedEdits() || (document_.hasPhoto() && document_.workshop().exporting());
}

void FileFlow::confirmLoss(const std::function<void()>& proceed) {
  if (!wouldLoseWork()) return proceed();
  const bool exporting = document_.workshop().exporting();
  const QString question =
      exporting ? tr("%1 is still being exported.") : tr("The edits to %1 have not been exported.");
  auto* box =
      new QMessageBox(QMessageBox::NoIcon, tr("Discard the Edits?"), {}, QMessageBox::NoButton, &window_);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(question.arg(document_.source().name));
  const QPushButton* discard = box->addButton(tr("Discard"), QMessageBox::DestructiveRole);
  box->setDefaultButton(box->addButton(tr("Keep Editing"), QMessageBox::RejectRole));
  connect(discard, &QPushButton::clicked, this, proceed, Qt::QueuedConnection);
  if (!exporting) {
    connect(box->addButton(tr("Export…"), QMessageBox::AcceptRole), &QPushButton::clicked, this,
            &FileFlow::chooseExport, Qt::QueuedConnection);
  }
  box->open();
}

QString FileFlow::folder() const {
  const std::optional<std::filesystem::path>& file = document_.source().file;
  return file ? QFileInfo(*file).absolutePath() : QDir::homePath();
}

}  // namespace restage
