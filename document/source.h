#pragma once

#include <QByteArray>
#include <QImage>
#include <QString>
#include <filesystem>
#include <functional>

#include "document/project.h"

namespace restage {

/// Where a photo comes from. Making one reads nothing; its functions run on a worker.
struct Source {
  QString name;
  std::optional<std::filesystem::path> file;
  std::function<Photo(const Job&)> read;
  /// Gives the space that stands in until the photo has been analysed.
  std::function<std::shared_ptr<const Space>(const Photo&)> standIn;
  bool recovered = false;  ///< Whether `file` is autosave's, and so no place to save to.

  bool isProject() const { return file && isProjectFile(*file); }

  /// A photo or a project.
  static Source fromFile(const std::filesystem::path& path);
  /// From the bytes of a photo file.
  static Source fromBytes(const QString& name, const QByteArray& bytes);
  static Source fromImage(const QString& name, const QImage& image);
};

}  // namespace restage
