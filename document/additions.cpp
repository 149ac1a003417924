#include "document/additions.h"

#include <QFileInfo>

namespace restage {
namespace {

/// A cut-out has at least this share of clear pixels. A photo with a few, say in its corners, is still a
/// photo.
constexpr double leastClear = 0.02;

bool isCutOut(const Photo& photo) {
  cv::Mat1f alpha;
  cv::extractChannel(photo.linear(photo.frame(), fitted(photo.size(), 256)), alpha, 3);
  return cv::countNonZero(alpha < 0.5) >= leastClear * static_cast<double>(alpha.total());
}

QString withoutExtension(const QString& name) {
  return QFileInfo(name).completeBaseName();
}

void stand(Document& document, const QString& name, const std::optional<cv::Point2d>& at,
           const std::shared_ptr<const Asset>& asset) {
  const Preview& preview = document.preview();
  const cv::Size size = document.photo().size();
  const cv::Point2d foot = preview.eye().photoPixel(
      *preview.space(), at.value_or(cv::Point2d(size.width * 0.5, size.height * 0.8)));
  const auto keep = [&document, name](const Item& item) {
    Composition composition = document.composition();
    composition.selection.clear();
    composition.add(Object{
        .name = name,
        .marking = std::make_shared<const Marking>(Marking{.rough = item.matte, .insert = item.insert}),
        .pose = item.pose,
        .copy = true});
    document.commit(Document::tr("Add %1").arg(name), std::move(composition));
  };
  document.errands().start(
      Document::tr("Placing %1").arg(name),
      [space = preview.space(), asset, foot](const Job&) { return added(*space, asset, foot); },
      [&document, keep](const Item& item) { document.whenAtLeisure([keep, item] { keep(item); }); });
}

}  // namespace

void addObject(Document& document, const QString& name, const std::optional<cv::Point2d>& at,
               std::function<std::shared_ptr<const Asset>(std::string& news, const Job&)> read) {
  document.errands().start(
      Document::tr("Reading %1").arg(name),
      [read = std::move(read)](const Job& job) {
        std::string news;
        std::shared_ptr<const Asset> asset = read(news, job);
        return std::pair(std::move(asset), QString::fromStdString(news));
      },
      [&document, name, at](const auto& result) {
        if (!result.second.isEmpty()) Q_EMIT document.told(result.second);
        // Its size follows from the floor, so it waits until that has been measured.
        document.whenAtLeisure(
            [&document, name, at, asset = result.first] { stand(document, name, at, asset); });
      });
}

void addModel(Document& document, const std::filesystem::path& path, const std::optional<cv::Point2d>& at) {
  addObject(document, QString::fromStdString(path.stem().string()), at,
            [path](std::string& news, const Job& job) { return readAsset(path, news, job); });
}

void addCutOut(Document& document, const Source& source, const std::optional<cv::Point2d>& at,
               const std::function<void(const Source&)>& opaque) {
  document.errands().start(
      Document::tr("Reading %1").arg(source.name),
      [source](const Job& job) {
        const Photo photo = source.read(job);
        return std::pair(photo, isCutOut(photo));
      },
      [&document, source, at, opaque](const auto& result) {
        const auto& [photo, cutOut] = result;
        if (!cutOut) {
          Source known = source;
          known.read = [photo](const Job&) { return photo; };
          return opaque(known);
        }
        addObject(document, withoutExtension(source.name), at,
                  [photo, name = source.name](std::string&, const Job& job) {
                    return cutOutAsset(photo, name.toStdString(), job);
                  });
      });
}

void addPicked(Document& document, const Document& other, const std::optional<cv::Point2d>& at) {
  const Preview& preview = other.preview();
  addObject(document, withoutExtension(other.source().name), at,
            [photo = other.photo(), matte = preview.shape(other.composition().current()->id).matte,
             space = preview.space()](std::string&, const Job& job) {
              return pickedAsset(photo, *matte, space->measured ? space.get() : nullptr, job);
            });
}

}  // namespace restage
