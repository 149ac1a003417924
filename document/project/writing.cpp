#include <QObject>
#include <format>
#include <opencv2/imgproc.hpp>

#include "document/project/archive.h"
#include "document/project/fields.h"

namespace restage {
namespace project {
namespace {

class Writer {
 public:
  Writer(ArchiveWriter& archive, const Job& job) : archive_(archive), job_(job) {}

  template <class Value>
  Json json(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      return value;
    } else {
      Json fields;
      auto visit = [&](const char* name, const auto& field, auto...) { fields[name] = json(field); };
      fieldsOf(const_cast<Value&>(value), visit);
      return fields;
    }
  }

  template <class Value>
  Json json(const std::shared_ptr<const Value>& shared) {
    if (!shared) return nullptr;
    if (!places_.contains(shared.get())) {
      Json entry = json(*shared);
      places_[shared.get()] = tables[tableOf<Value>].size();
      tables[tableOf<Value>].push_back(std::move(entry));
    }
    return places_[shared.get()];
  }

  template <class Value>
  Json json(const std::optional<Value>& value) {
    return value ? json(*value) : Json();
  }

  template <class Value>
  Json json(const std::vector<Value>& values) {
    Json list = Json::array();
    for (const Value& value : values) list.push_back(json(value));
    return list;
  }

  template <class Pixel>
  Json json(const cv::Mat_<Pixel>& raster) {
    return archive_.add(raster);
  }

  Json json(const std::shared_ptr<const TexturedMesh>& model) {
    return model ? json(storedModelOf(*model)) : Json();
  }
  Json json(const Photo& plate) { return add(std::format("plates/{}", plates_++), plate); }
  Json json(const cv::Matx33d& map) { return map.val; }
  Json json(const QString& text) { return text.toStdString(); }
  Json json(const cv::Point2d& point) { return toJson(point); }
  Json json(const Line& line) { return {toJson(line[0]), toJson(line[1])}; }
  Json json(const Vec3& vector) { return toJson(vector); }
  Json json(const cv::Vec3f& colour) { return {colour[0], colour[1], colour[2]}; }
  Json json(const Eigen::Matrix3d& axes) { return toJson(Box{.axes = axes})["axes"]; }

  /// Returns `name`. The photo must outlive the archive.
  std::string add(const std::string& name, const Photo& photo) {
    if (photo.file().empty()) {
      archive_.add(name, photo.encode("photo.png", {}, job_).bytes);
    } else {
      archive_.refer(name, photo.file());
    }
    return name;
  }

  Json tables = Json::object();

 private:
  ArchiveWriter& archive_;
  const Job& job_;
  int plates_ = 0;
  std::map<const void*, size_t> places_;
};

/// Cut down to its region, with zeros outside that, so that it packs well.
Retouch packed(const Retouch& retouch) {
  const cv::Rect used = cv::boundingRect(retouch.region);
  Retouch small{{retouch.patch.origin + used.tl(), LinearImage::zeros(used.size())},
                retouch.region(used),
                retouch.generated};
  retouch.patch.pixels(used).copyTo(small.patch.pixels, small.region);
  return small;
}

StoredArrangement stored(const Arrangement& arrangement, const Job& job) {
  StoredArrangement result{arrangement.name, arrangement.composition};
  if (result.composition.objects.size() > mostObjects)
    throw Error(std::format("it has more than {} objects", mostObjects));
  result.composition.applied.finishes = arrangement.composition.finishes();
  for (const Object& object : arrangement.composition.objects) {
    const auto found = arrangement.mattings.find(object.marking);
    if (found != arrangement.mattings.end() &&
        !std::ranges::contains(result.mattings, object.marking, &StoredMatting::marking))
      result.mattings.push_back({found->first, found->second});
  }
  if (const KeptPicture* picture = arrangement.currentPicture())
    result.picture = picture->retouches(job) | std::views::transform(packed) | std::ranges::to<std::vector>();
  return result;
}

Bytes archiveOf(const Project& project, const Job& job) {
  ArchiveWriter archive(job);
  Writer writer(archive, job);
  Json json{{"format", "restage"},
            {"version", formatVersion},
            {"photo_name", writer.json(project.photoName)},
            {"space", writer.json(*project.space)},
            {"current", project.current}};
  for (const Arrangement& arrangement : project.arrangements)
    json["arrangements"].push_back(writer.json(stored(arrangement, job)));
  json.update(writer.tables);
  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (text.size() > largestJson) throw Error("its strokes take more than 64 MB");
  archive.add("project.json", {text.begin(), text.end()});
  writer.add("photo", project.photo);
  job.report("Saving");
  Bytes bytes = archive.finish();
  if (bytes.size() > largestFile) throw Error("it would be larger than 4 GB");
  return bytes;
}

}  // namespace
}  // namespace project

bool isProjectFile(const std::filesystem::path& path) {
  return QString::fromStdString(path.extension()).toLower() == projectExtension;
}

void checkProjectOutput(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  checkOutput(path, inputs);
  if (!isProjectFile(path))
    throw Error("Cannot write " + inQuotes(path) + ": the name must end in " + projectExtension);
}

Output encodeProject(const Project& project, const std::filesystem::path& path, const Job& job) {
  try {
    return {path, project::archiveOf(project, job)};
  } catch (const Error& error) {
    throw Error("Cannot write " + inQuotes(path) + ": " + error.what());
  }
}

std::shared_ptr<const KeptPicture> keptPicture(const Composition& composition,
                                               std::vector<Retouch> retouches) {
  return std::make_shared<KeptPicture>(composition.work(),
                                       [kept = std::move(retouches)](const Job&) { return kept; });
}

Arrangement arrangementOf(Edit edit, const Space& space, std::vector<Retouch> retouches) {
  Arrangement arrangement{
      QObject::tr("Arrangement 1"),
      {.camera = edit.camera, .applied = {std::move(edit.finishes)}, .repairs = edit.repairs}};
  for (const Item& item : edit.items) {
    const auto marking = std::make_shared<const Marking>(Marking{.rough = item.matte, .insert = item.insert});
    arrangement.mattings[marking] = {.matte = item.matte};
    arrangement.composition.objects.push_back(
        {.id = item.id,
         .name = QObject::tr("Object %1").arg(item.id),
         .marking = marking,
         .pose = item.pose,
         .copy = item.copy,
         .removed = item.removed,
         .box = item.box ? std::optional(PinnedBox(*item.box, space)) : std::nullopt,
         .treatment = item.treatment});
  }
  arrangement.picture = keptPicture(arrangement.composition, std::move(retouches));
  return arrangement;
}

}  // namespace restage
