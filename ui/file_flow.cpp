#include "ui/file_flow.h"

#include <QApplication>
#include <QClipboard>

#include <QPushButton>
#include <algorithm>

#include "document/additions.h"
#include "document/layouts.h"
#include "document/repair.h"
#include "geometry/mesh.h"
#include "ui/dialogs.h"
#include "ui/export_options.h"
#include "ui/picker.h"

namespace restage {
namespace {

/// Decoded by Photo itself, which keeps their profile and depth. Lossless ones first.
constexpr std::array encodedTypes = {"image/png", "image/tiff", "image/jpeg", "image/webp"};

QString localFile(const QMimeData& data) {
  const QList<QUrl> urls = data.urls();
  const auto local = std::ranges::find_if(urls, &QUrl::isLocalFile);
  return local == urls.end() ? QString() : local->toLocalFile();
}

Source sourceOf(const QMimeData& data) {
  if (const QString name = localFile(data); !name.isEmpty()) return Source::fromFile(pathOf(name));
  const QString name = FileFlow::tr("Pasted picture");
  for (const char* type : encodedTypes) {
    if (data.hasFormat(type)) return Source::fromBytes(name, data.data(type));
  }
  return Source::fromImage(name, qvariant_cast<QImage>(data.imageData()));
}

QString filterOf(const ExportFormat& format) {
  QStringList patterns;
  for (const std::string& extension : format.extensions) patterns << '*' + QString::fromStdString(extension);
  return QString("%1 (%2)").arg(QString::fromStdString(format.name), patterns.join(' '));
}

/// Offers every format, starting with that of `extension`. A name typed without one gets the chosen format's.
void offerFormats(QFileDialog& dialog, const std::vector<ExportFormat>& formats,
                  const std::string& extension) {
  QStringList filters;
  for (const ExportFormat& format : formats) filters << filterOf(format);
  dialog.setNameFilters(filters);
  for (const ExportFormat& format : formats) {
    if (std::ranges::contains(format.extensions, extension)) dialog.selectNameFilter(filterOf(format));
  }
  dialog.setDefaultSuffix(QString::fromStdString(extension));
  QObject::connect(&dialog, &QFileDialog::filterSelected, [&dialog, formats](const QString& filter) {
    const auto chosen = std::ranges::find(formats, filter, filterOf);
    if (chosen != formats.end()) dialog.setDefaultSuffix(QString::fromStdString(chosen->extensions.front()));
  });
}

}  // namespace

void FileFlow::chooseOpen() {
  chooseFile(tr("Open a Photo or a Project"),
             tr("Photos and projects (%1 *%2)").arg(photoPatterns, projectExtension),
             [this](const Source& source) { open(source); });
}

void FileFlow::chooseAddition() {
  chooseFile(tr("Add an Object"),
             tr("Cut-outs, photos and 3D models (%1 *.glb *.gltf *.obj *.fbx)").arg(photoPatterns),
             [this](const Source& source) { receive(source, Opaque::lendsAnObject, {}); });
}

void FileFlow::chooseCleanPlate() {
  chooseFile(tr("Import a Clean Plate"), tr("Photos (%1)").arg(photoPatterns),
             [this](const Source& source) { importCleanPlate(document_, source); });
}

void FileFlow::chooseExport(const ExportOptions& options) {
  Variations& variations = document_.variations();
  if (!variations.previewed() || variations.isApplied(*variations.previewed()))
    return chooseExportFile(options);
  QMessageBox* box =
      makeQuestion(window_, tr("Apply the Variation?"),
                   tr("The variation on show is only a preview, and not yet part of the edit."));
  const auto offer = [&](const QString& answer, bool applies) {
    QPushButton* button = box->addButton(answer, QMessageBox::AcceptRole);
    connect(
        button, &QPushButton::clicked, this,
        [this, &variations, applies, options] {
          applies ? variations.apply() : variations.preview(0);
          chooseExportFile(options);
        },
        Qt::QueuedConnection);
    return button;
  };
  box->setDefaultButton(offer(tr("Apply and Export"), true));
  offer(tr("Export Without It"), false);
  box->addButton(QMessageBox::Cancel);
  box->open();
}

void FileFlow::choosePreset() {
  askExportOptions(window_, [this](const ExportOptions& options) { chooseExport(options); });
}

void FileFlow::chooseExportFile(const ExportOptions& options) {
  const std::string extension = options.quality ? ".jpg" : document_.photo().defaultExtension();
  QFileDialog* dialog = makeExportDialog(tr("Export"), tr("-restaged") + QString::fromStdString(extension),
                                         [this, options](const std::filesystem::path& path) {
                                           document_.exportTo({.path = path, .options = options});
                                         });
  std::vector<ExportFormat> formats = exportFormats();
  if (options == ExportOptions()) formats.push_back({"Photoshop, in layers", {".psd"}});
  offerFormats(*dialog, formats, extension);
  dialog->open();
}

void FileFlow::chooseOtherExport(Delivery::Kind kind) {
  const auto [title, ending, format] =
      kind == Delivery::Kind::mask
          ? std::tuple(tr("Export Mask"), tr("-mask.png"), ExportFormat{"PNG", {".png"}})
      : kind == Delivery::Kind::depth
          ? std::tuple(tr("Export Depth"), tr("-depth.tif"), ExportFormat{"TIFF", {".tif"}})
          : std::tuple(tr("Export Animation"), tr("-move.webp"), ExportFormat{"WebP", {".webp"}});
  QFileDialog* dialog = makeExportDialog(
      title, ending, [this, kind](const std::filesystem::path& path) { document_.exportTo({path, kind}); });
  offerFormats(*dialog, {format}, format.extensions.front());
  dialog->open();
}

void FileFlow::save(bool elsewhere, const std::function<void()>& proceed) {
  if (!elsewhere && document_.projectFile()) return saveTo(*document_.projectFile(), proceed);
  QFileDialog* dialog = makeFileDialog(window_, tr("Save the Project"), folder());
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->selectFile(QFileInfo(document_.source().name).completeBaseName() + projectExtension);
  offerFormats(*dialog, {{"Restage project", {projectExtension}}}, projectExtension);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, proceed](const QString& name) { saveTo(pathOf(name), proceed); });
  dialog->open();
}

void FileFlow::saveTo(const std::filesystem::path& path, const std::function<void()>& proceed) {
  document_.saveTo(path);
  if (!proceed) return;
  auto* waiting = new QObject(this);
  connect(&document_, &Document::failed, waiting, [waiting] { delete waiting; });
  connect(&document_, &Document::saved, waiting, [this, waiting, proceed] {
    if (document_.saving()) return;
    QMetaObject::invokeMethod(this, [this, proceed] { confirmLoss(proceed); }, Qt::QueuedConnection);
    delete waiting;
  });
}

void FileFlow::chooseLayoutExport() {
  QFileDialog* dialog = makeExportDialog(
      tr("Export Layout Images"), tr("-layout.png"), [this](const std::filesystem::path& path) {
        // The dialog has asked about a name that is not written, and not about the two that are.
        const auto exists = [](const std::filesystem::path& one) { return QFileInfo(one).exists(); };
        if (std::ranges::none_of(layoutPaths(path), exists)) return exportLayouts(document_, path);
        QMessageBox* box = makeQuestion(window_, tr("Replace the Files?"),
                                        tr("There are layout images of that name already."));
        connect(box->addButton(tr("Replace"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
                [this, path] { exportLayouts(document_, path); });
        box->setDefaultButton(box->addButton(QMessageBox::Cancel));
        box->open();
      });
  dialog->setOption(QFileDialog::DontConfirmOverwrite);
  offerFormats(*dialog, {{"PNG", {".png"}}}, ".png");
  dialog->open();
}

void FileFlow::chooseSceneExport() {
  QFileDialog* dialog =
      makeExportDialog(tr("Export Scene"), tr("-scene.glb"),
                       [this](const std::filesystem::path& path) { exportScene(document_, path); });
  offerFormats(*dialog, {{"glTF, binary", {".glb"}}, {"glTF, text", {".gltf"}}}, ".glb");
  dialog->open();
}

void FileFlow::paste(Opaque opaque, const Spot& spot) {
  const QMimeData* data = QApplication::clipboard()->mimeData();
  if (data && offersPhoto(*data)) {
    receive(*data, opaque, spot);
  } else {
    Q_EMIT failed(tr("The clipboard holds no picture."));
  }
}

bool FileFlow::offersPhoto(const QMimeData& data) {
  return !localFile(data).isEmpty() || data.hasImage() ||
         std::ranges::any_of(encodedTypes, [&](const char* type) { return data.hasFormat(type); });
}

void FileFlow::receive(const QMimeData& data, Opaque opaque, const Spot& spot) {
  receive(sourceOf(data), opaque, spot);
}

void FileFlow::open(const Source& source) {
  confirmLoss([this, source] { document_.open(source); });
}

bool FileFlow::wouldLoseWork() const {
  return document_.wouldLoseWork() || document_.saving() ||
         (document_.hasPhoto() && document_.workshop().exporting());
}

void FileFlow::confirmLoss(const std::function<void()>& proceed) {
  if (!wouldLoseWork()) return proceed();
  const bool exporting = document_.workshop().exporting();
  const QString question =
      exporting ? tr("%1 is still being exported.") : tr("The work on %1 has not been saved.");
  QMessageBox* box = makeQuestion(window_, tr("Discard the Edits?"), question.arg(document_.source().name));
  const QPushButton* discard = box->addButton(tr("Discard"), QMessageBox::DestructiveRole);
  box->setDefaultButton(box->addButton(tr("Keep Editing"), QMessageBox::RejectRole));
  connect(discard, &QPushButton::clicked, this, proceed, Qt::QueuedConnection);
  if (!exporting) {
    connect(
        box->addButton(tr("Save"), QMessageBox::AcceptRole), &QPushButton::clicked, this,
        [this, proceed] { save(false, proceed); }, Qt::QueuedConnection);
  }
  box->open();
}

void FileFlow::receive(const Source& source, Opaque opaque, const Spot& spot) {
  const bool model = source.file && isModelFile(*source.file);
  if (source.isProject()) return open(source);
  if (!document_.hasPhoto()) {
    if (!model) return open(source);
    Q_EMIT failed(tr("Open a photo first, then add %1 to it.").arg(source.name));
  } else if (model) {
    addModel(document_, *source.file, spot);
  } else {
    addCutOut(document_, source, spot, [this, opaque, spot](const Source& photo) {
      opaque == Opaque::opens ? open(photo) : pickFrom(photo, spot);
    });
  }
}

void FileFlow::pickFrom(const Source& source, const Spot& spot) {
  auto* picker = new Picker(source, window_);
  connect(picker, &QDialog::accepted, this,
          [this, picker, spot] { addPicked(document_, picker->document(), spot); });
  picker->open();
}

void FileFlow::chooseFile(const QString& title, const QString& filter,
                          const std::function<void(const Source&)>& chosen) {
  QFileDialog* dialog = makeFileDialog(window_, title, folder());
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->setNameFilters({filter, tr("All files (*)")});
  // Queued, so that a question does not open under a dialog that is still closing.
  connect(
      dialog, &QFileDialog::fileSelected, this,
      [chosen](const QString& name) { chosen(Source::fromFile(pathOf(name))); }, Qt::QueuedConnection);
  dialog->open();
}

QFileDialog* FileFlow::makeExportDialog(const QString& title, const QString& ending,
                                        const std::function<void(const std::filesystem::path&)>& chosen) {
  QFileDialog* dialog = makeFileDialog(window_, title, exportFolder_.isEmpty() ? folder() : exportFolder_);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setLabelText(QFileDialog::Accept, tr("Export"));
  dialog->selectFile(QFileInfo(document_.source().name).completeBaseName() + ending);
  connect(dialog, &QFileDialog::fileSelected, this, [this, chosen](const QString& name) {
    exportFolder_ = QFileInfo(name).absolutePath();
    chosen(pathOf(name));
  });
  return dialog;
}

QString FileFlow::folder() const {
  const std::optional<std::filesystem::path>& file =
      document_.projectFile() ? document_.projectFile() : document_.source().file;
  return file ? QFileInfo(*file).absolutePath() : QDir::homePath();
}

}  // namespace restage
