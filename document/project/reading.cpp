#include <format>
#include <set>

#include "document/project/archive.h"
#include "document/project/fields.h"

namespace restage {
namespace project {
namespace {

/// Checks what bounds on single numbers cannot, and gives objects ids that this process has not used.
class Inspector {
 public:
  explicit Inspector(const cv::Size& frame) : frame_(frameOf(frame)) {}

  template <class Other>
  void operator()(const Other&) const {}
  void operator()(const Pose& pose) const { require(pose.stretch.minCoeff() > 0, "a pose has no size"); }
  void operator()(const Plane& plane) const {
    require(std::abs(plane.normal.norm() - 1) < 1e-3, "a plane has no direction");
  }
  void operator()(const Stroke& stroke) const { require(!stroke.points.empty(), "a stroke has no points"); }
  void operator()(const Insert& insert) const {
    require(insert.asset != nullptr, "an added object is missing");
  }
  void operator()(const Asset& asset) const {
    require(asset.model || !asset.cutout.empty(), "an added object is empty");
  }
  void operator()(const Box& box) const {
    require(box.size.minCoeff() >= 0 && box.axes.isUnitary(1e-3), "a box is askew");
  }

  void operator()(const Treatment& treatment) const {
    require(treatment.reflection.value_or(0) >= 0 && treatment.reflection <= 1,
            "a reflection is out of range");
  }
  void operator()(const Correction& correction) const {
    require(correction.guides.empty() || correction.guides.size() == 4, "a vanishing line is missing");
  }
  void operator()(const CleanPlate& plate) const {
    const cv::Matx33d shrink = cv::Matx33d::diag({1.0 / frame_.width, 1.0 / frame_.height, 1});
    require(plate.photo->size() == frame_.size() &&
                cv::norm(shrink * plate.fromPhoto * shrink.inv() - cv::Matx33d::eye()) < 0.5,
            "its clean plate does not fit its photo");
  }

  void operator()(const Space& space) const {
    require(space.camera.size == frame_.size() && space.depth.size() == fitted(frame_.size(), analysisSide) &&
                cv::checkRange(space.depth, true, nullptr, 1e-9, 1e12) &&
                std::abs(space.up.norm() - 1) < 1e-3,
            "its analysis does not fit its photo");
  }

  void operator()(const Marking& marking) const {
    checkMatte(marking.rough, marking.insert != nullptr, marking.insert != nullptr);
  }

  void operator()(const StoredMatting& stored) const {
    require(stored.marking != nullptr, "a matte belongs to nothing");
    checkMatte(stored.matting.matte, stored.marking->insert != nullptr, false);
    if (stored.matting.answer && !stored.matting.answer->empty())
      checkMatte(stored.matting.answer, false, false);
  }

  void operator()(Object& object) {
    require(object.marking && (object.copy || !object.marking->insert), "an object is not marked");
    renumber(object.id);
    if (object.on != 0) renumber(object.on);
  }

  void operator()(Item& item) {
    checkMatte(item.matte, item.insert != nullptr, true);
    renumber(item.id);
  }

  void operator()(const Finish& finish) const {
    const auto fit = [&](const auto&... rasters) { return ((rasters.size() == finish.view.size) && ...); };
    const bool detailed = finish.gain.empty() || fit(finish.gain, finish.grainy, finish.object, finish.flow,
                                                     finish.coarseGround, finish.coarseDraft);
    require(!finish.view.size.empty() && holds(finish.view.area) &&
                (finish.groundLight.empty()
                     ? fit(finish.picture, finish.weight) && detailed
                     : fit(finish.groundLight, finish.objectLight) && finish.camera.still()),
            "an engine's result is not whole");
  }

  void operator()(const Retouch& retouch) const {
    require(retouch.region.size() == retouch.patch.pixels.size() && holds(retouch.patch.bounds()),
            "a picture leaves the frame");
  }

  void operator()(StoredArrangement& arrangement) {
    Composition& composition = arrangement.composition;
    std::set<int> ids;
    for (const Object& object : composition.objects)
      require(ids.insert(object.id).second, "two objects have one id");
    for (const Object& object : composition.objects) {
      size_t height = 0;
      for (const Object* under = &object; under; under = composition.find(under->on))
        require(++height <= ids.size(), "an object stands on itself");
    }
    for (int& id : composition.selection) renumber(id);
    std::erase_if(composition.selection, [&](int id) { return !ids.contains(id); });
    require(!std::ranges::contains(composition.applied.finishes, nullptr), "an engine's result is missing");
    if (!composition.applied.finishes.empty()) composition.applied.correction = composition.correction;
  }

 private:
  bool holds(const cv::Rect2d& area) const { return !area.empty() && (area & cv::Rect2d(frame_)) == area; }

  /// That of something added may leave the frame.
  void checkMatte(const std::shared_ptr<const Mask>& matte, bool added, bool needed) const {
    require(matte ? !matte->empty() && cv::hasNonZero(matte->pixels) && (added || holds(matte->bounds()))
                  : !needed,
            "a matte is empty or leaves the frame");
  }

  void renumber(int& id) {
    if (!ids_.contains(id)) ids_[id] = newObjectId();
    id = ids_[id];
  }

  cv::Rect frame_;
  std::map<int, int> ids_;
};

class Reader {
 public:
  Reader(const ArchiveReader& archive, const Json& root, const cv::Size& frame, const Job& job)
      : archive_(archive), root_(root), inspector_(frame), job_(job) {}

  template <class Value>
    requires std::is_arithmetic_v<Value>
  void read(const Json& json, Value& number, double least = -1e12, double most = 1e12) {
    if constexpr (std::is_same_v<Value, bool>) {
      number = json.get<bool>();
    } else {
      const auto given = json.get<double>();
      require(given >= std::max<double>(least, std::numeric_limits<Value>::lowest()) &&
                  given <= std::min<double>(most, std::numeric_limits<Value>::max()),
              "a number is out of range");
      number = static_cast<Value>(given);
    }
  }

  template <class Value>
    requires std::is_class_v<Value>
  void read(const Json& json, Value& value) {
    auto visit = [&](const char* name, auto& field, auto... bounds) {
      if (root_["version"] > 1 || !std::ranges::contains(newInVersion2, name))
        read(json.at(name), field, bounds...);
    };
    fieldsOf(value, visit);
    inspector_(value);
  }

  template <class Value>
  void read(const Json& json, std::shared_ptr<const Value>& shared) {
    if (json.is_null()) return;
    int place = 0;
    read(json, place, 0);
    std::shared_ptr<const void>& known = shared_[{tableOf<Value>, place}];
    if (!known) {
      const auto value = std::make_shared<Value>();
      read(root_.at(tableOf<Value>).at(place), *value);
      known = value;
    }
    shared = std::static_pointer_cast<const Value>(known);
  }

  template <class Value>
  void read(const Json& json, std::optional<Value>& value) {
    if (!json.is_null()) read(json, *(value = Value()));
  }

  template <class Value>
  void read(const Json& json, std::vector<Value>& values) {
    for (const Json& one : json.get_ref<const Json::array_t&>()) read(one, values.emplace_back());
  }

  template <class Pixel>
  void read(const Json& json, cv::Mat_<Pixel>& raster) {
    raster = archive_.raster(json, cv::traits::Type<Pixel>::value, job_);
  }

  void read(const Json& json, std::shared_ptr<const TexturedMesh>& model) {
    std::optional<StoredModel> stored;
    read(json, stored);
    if (stored) model = modelFrom(*stored, job_);
  }

  void read(const Json& json, std::optional<Photo>& photo) {
    photo = Photo::decode(archive_.read(json, largestFile, job_), "the clean plate", job_);
  }

  void read(const Json& json, cv::Matx33d& map) { readEach(json, map.val); }
  void read(const Json& json, QString& text) { text = QString::fromStdString(json); }
  void read(const Json& json, Vec3& vector) { readEach(json, vector); }
  void read(const Json& json, Line& line) { readEach(json, line); }
  void read(const Json& json, cv::Vec3f& colour) { readEach(json, colour.val); }

  void read(const Json& json, cv::Point2d& point) {
    read(json.at(0), point.x, -1e8, 1e8);
    read(json.at(1), point.y, -1e8, 1e8);
  }

  void read(const Json& json, Eigen::Matrix3d& axes) {
    for (int axis = 0; axis < 3; ++axis) axes.col(axis) = vectorFrom(json.at(axis));
  }

 private:
  void readEach(const Json& json, auto& parts) {
    for (size_t i = 0; auto& part : parts) read(json.at(i++), part);
  }

  const ArchiveReader& archive_;
  const Json& root_;
  Inspector inspector_;
  const Job& job_;
  std::map<std::pair<std::string, int>, std::shared_ptr<const void>> shared_;
};

Project projectIn(const ArchiveReader& archive, const std::string& name, const Job& job) {
  const Json root =
      parseJson(archive.read("project.json", largestJson, job), "The description in " + inQuotes(name));
  require(root.at("format") == "restage" && root.at("version").is_number_unsigned() && root["version"] >= 1,
          "it is not a project");
  if (root["version"] > formatVersion) {
    throw Error(
        std::format("{} was saved by a newer version of Restage, in format {}; this one reads up to {}",
                    inQuotes(name), root["version"].get<uint64_t>(), formatVersion));
  }
  require(root.at("arrangements").size() <= mostArrangements, "it has more than 100 arrangements");
  for (const Json& one : root["arrangements"])
    require(one.at("objects").size() <= mostObjects, "it has more than 1000 objects");
  Project project{Photo::decode(archive.read("photo", largestFile, job), name, job)};
  Reader reader(archive, root, project.photo.size(), job);
  const auto space = std::make_shared<Space>();
  std::vector<StoredArrangement> stored;
  reader.read(root.at("photo_name"), project.photoName);
  reader.read(root.at("space"), *space);
  reader.read(root["arrangements"], stored);
  reader.read(root.at("current"), project.current, 0, static_cast<double>(stored.size()) - 1);
  project.space = space;
  for (auto& [title, composition, mattings, picture] : stored) {
    Arrangement& arrangement = project.arrangements.emplace_back(title, composition);
    for (const auto& [marking, matting] : mattings) arrangement.mattings[marking] = matting;
    if (picture) arrangement.picture = keptPicture(composition, std::move(*picture));
  }
  return project;
}

}  // namespace
}  // namespace project

Project decodeProject(const std::shared_ptr<const Bytes>& bytes, const std::string& name, const Job& job) {
  const std::string refusal = "Cannot open the project " + inQuotes(name) + ": ";
  try {
    return project::projectIn(project::ArchiveReader(bytes), name, job);
  } catch (const project::Damage& damage) {
    throw Error(refusal + damage.what());
  } catch (const Json::exception& error) {
    throw Error(refusal + "its description is damaged: " + oneLine(error.what()));
  }
}

Project readProject(const std::filesystem::path& path, const Job& job) {
  return decodeProject(std::make_shared<const Bytes>(readFile(path, job)), path, job);
}

}  // namespace restage
