#include "document/source.h"

#include <QColorSpace>

#include "pipeline/analysis.h"

namespace restage {
namespace {

Photo photoOf(const QImage& image) {
  if (image.isNull()) throw Error("The pasted picture is empty.");
  const bool deep = image.depth() > 32;
  QImage pixels = image.convertToFormat(deep                      ? QImage::Format_RGBA64
                                        : image.hasAlphaChannel() ? QImage::Format_RGBA8888
                                                                  : QImage::Format_RGB888);
  if (pixels.colorSpace().isValid()) pixels.convertToColorSpace(QColorSpace::SRgb);
  const int type = deep ? CV_16UC4 : CV_8UC(pixels.depth() / 8);
  return Photo::fromSrgb(
      cv::Mat(pixels.height(), pixels.width(), type, pixels.bits(), pixels.bytesPerLine()).clone());
}

}  // namespace

Source Source::fromFile(const std::filesystem::path& path) {
  return {QString::fromStdString(path.filename().string()), path,
          [path](const Job& job) { return Photo::open(path, job); }, assumedSpace};
}

Source Source::fromBytes(const QString& name, const QByteArray& bytes) {
  const auto decode = [name, bytes](const Job& job) {
    return Photo::decode({bytes.begin(), bytes.end()}, name.toStdString(), job);
  };
  return {name, std::nullopt, decode, assumedSpace};
}

Source Source::fromImage(const QString& name, const QImage& image) {
  return {name, std::nullopt, [image](const Job&) { return photoOf(image); }, assumedSpace};
}

}  // namespace restage
