#pragma once

#include <QMimeData>
#include <QWidget>

#include "document/document.h"

class QFileDialog;

namespace restage {

/// The dialogs and questions by which photos and objects come in and go out. None of them blocks.
class FileFlow : public QObject {
  Q_OBJECT

 public:
  /// What becomes of a picture without transparency that arrives while a photo is open.
  enum class Opaque { opens, lendsAnObject };
  /// The pixel where an added object is to stand, if the artist has pointed at one.
  using Spot = std::optional<cv::Point2d>;

  FileFlow(Document& document, QWidget& window) : document_(document), window_(window) {}

  void chooseOpen();
  void chooseAddition();
  void chooseCleanPlate();
  /// Asks first about a variation that is on show but not applied.
  void chooseExport(const ExportOptions& options = {});
  void choosePreset();
  /// For a mask, depth or an animation.
  void chooseOtherExport(Delivery::Kind kind);
  /// Saves the project where it is or, if it is nowhere yet or `elsewhere`, asks. Then calls `proceed`.
  void save(bool elsewhere, const std::function<void()>& proceed = {});
  void chooseLayoutExport();
  void chooseSceneExport();

  void paste(Opaque opaque, const Spot& spot);
  /// Whether dropped or pasted `data` has a local file or a picture.
  static bool offersPhoto(const QMimeData& data);
  /// A cut-out or a 3D model is added to the open photo.
  void receive(const QMimeData& data, Opaque opaque, const Spot& spot);
  void open(const Source& source);

  /// Whether there is unsaved work, or an export or a save is still running.
  bool wouldLoseWork() const;
  /// Calls `proceed` at once or, if work would be lost, once the artist has agreed.
  void confirmLoss(const std::function<void()>& proceed);

 Q_SIGNALS:
  void failed(const QString& cause);

 private:
  void receive(const Source& source, Opaque opaque, const Spot& spot);
  void chooseExportFile(const ExportOptions& options);
  void saveTo(const std::filesystem::path& path, const std::function<void()>& proceed);
  void pickFrom(const Source& source, const Spot& spot);
  void chooseFile(const QString& title, const QString& filter,
                  const std::function<void(const Source&)>& chosen);
  /// Suggests the photo's name with `ending`.
  QFileDialog* makeExportDialog(const QString& title, const QString& ending,
                                const std::function<void(const std::filesystem::path&)>& chosen);
  /// Where the dialogs start.
  QString folder() const;

  Document& document_;
  QWidget& window_;
  QString exportFolder_;
};

}  // namespace restage
