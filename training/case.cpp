#include "training/case.h"

#include <QCryptographicHash>
#include <opencv2/imgproc.hpp>

#include "imaging/insert.h"
#include "imaging/mask_file.h"
#include "imaging/matte.h"
#include "pipeline/analysis.h"
#include "scene/placement.h"
#include "training/pair_files.h"

namespace restage {
namespace {

namespace fs = std::filesystem;

constexpr std::array sourceNames{"source", "src_input", "rgb_0"};
constexpr std::array targetNames{"target", "tar_input", "rgb_1"};

fs::path sourceIn(const fs::path& folder) {
  return requiredPicture(folder, sourceNames);
}

/// ObjMove-A's masks have sizes of their own.
Mask fittedMask(const fs::path& file, const cv::Size& size) {
  const cv::Size own = Photo::open(file).size();
  return trimmed({{}, cv::Mat1b(resized(readMask(file, own).cut(frameOf(own)), size) > 127)});
}

void readOurs(Case& pair, const Job& job) {
  const fs::path file = pair.folder / "case.json";
  pair.description = parseJson(readFile(file), inQuotes(file));
  const std::string kind = pair.description.at("kind");
  if (kind == "view") return;
  const auto add = [&](const fs::path& name, const Json& edit) {
    pair.masks.push_back(readMask(pair.folder / name.filename(), pair.source.size(), job));
    pair.edits.push_back(edit);
    if (kind != "remove" && kind != "orbit") pointFrom(edit.at(kind == "add" ? "at" : "by"));
  };
  add("mask.png", pair.description.at("edit"));
  for (const Json& object : pair.description.value("objects", Json::array())) {
    if (const std::string name = object.value("mask", "mask.png"); name != "mask.png")
      add(name, object.at("edit"));
  }
  if (const auto mask = pictureIn(pair.folder, {{"target_mask"}}))
    pair.targetMask = readMask(*mask, pair.source.size(), job);
}

void readObjMove(Case& pair) {
  pair.masks = {fittedMask(requiredPicture(pair.folder, {{"src_mask_hr"}}), pair.source.size())};
  pair.targetMask = fittedMask(requiredPicture(pair.folder, {{"tar_box_mask"}}), pair.source.size());
  const cv::Rect2d from = pair.masks[0].bounds(), to = pair.targetMask.bounds();
  if (from.empty() || to.empty()) throw Error("A mask is empty");
  pair.edits.push_back(
      {{"by", toJson(cv::Point2d(to.x + to.width / 2 - from.x - from.width / 2, to.br().y - from.br().y))},
       {"scale", std::sqrt(to.area() / from.area())}});
  pair.description = {{"kind", "real"}};
}

std::string hexOf(const QCryptographicHash& hash) {
  return hash.result().toHex().left(24).toStdString();
}

void gather(const fs::path& folder, int depth, std::vector<fs::path>& found) {
  std::error_code unreadable;
  if (fs::exists(folder / "case.json", unreadable) || pictureIn(folder, sourceNames) ||
      pictureIn(folder, targetNames))
    return found.push_back(folder);
  for (const auto& entry :
       depth > 0 ? fs::directory_iterator(folder, unreadable) : fs::directory_iterator()) {
    if (entry.is_directory(unreadable) && !entry.path().filename().string().starts_with('.'))
      gather(entry.path(), depth - 1, found);
  }
}

}  // namespace

Case::Case(const fs::path& path, const Job& job) try
    : folder(path), description(Json::object()), source(Photo::open(sourceIn(path), job)) {
  sourceHash = hashOfSource(path);
  if (const auto file = pictureIn(path, targetNames)) target = Photo::open(*file, job);
  if (target && target->size() != source.size()) throw Error("Its two pictures differ in size");
  const auto from = pictureIn(path, {{"layout", "bbox_0"}}),
             to = pictureIn(path, {{"target_layout", "bbox_1"}});
  const auto layoutIn = [&](const fs::path& file) {
    const Photo layout = Photo::open(file, job);
    return layout.srgb(layout.frame(), source.size());
  };
  if (from && to) layouts = {layoutIn(*from), layoutIn(*to)};
  const fs::path style = sourceIn(path).stem();
  if (style == "source") readOurs(*this, job);
  if (style == "src_input") readObjMove(*this);
  if (!hasEdit() && !layouts) throw Error("It has neither a mask nor both layouts");
} catch (const Json::exception& error) {
  throw Error("Its case.json is not as it should be: " + std::string(error.what()));
}

std::vector<fs::path> casesIn(const fs::path& root) {
  if (std::error_code unreadable; !fs::is_directory(root, unreadable))
    throw Error(inQuotes(root) + " is not a folder");
  std::vector<fs::path> found;
  gather(root, 3, found);
  if (found.empty()) throw Error("There are no pairs in " + inQuotes(root));
  std::ranges::sort(found);
  return found;
}

std::string hashOfCase(const fs::path& folder, const std::string& salt) {
  QCryptographicHash hash(QCryptographicHash::Sha256);
  hash.addData(salt);
  for (const fs::path& file : entriesOf(folder)) {
    if (fs::is_regular_file(file)) hash.addData(readFile(file));
  }
  return hexOf(hash);
}

std::string hashOfSource(const fs::path& folder) {
  QCryptographicHash hash(QCryptographicHash::Sha256);
  hash.addData(readFile(sourceIn(folder)));
  return hexOf(hash);
}

Item CaseStager::itemOf(const Case& pair, size_t index, const Job& job) {
  const Mask& mask = pair.masks[index];
  const Json& edit = pair.edits[index];
  const std::string kind = pair.description["kind"];
  if (kind == "add") {
    Item item = added(*space_, cutOutAsset(Photo::open(pair.folder / "object.png", job), "object.png", job),
                      pointFrom(edit["at"]));
    item.pose.scale = std::sqrt(cv::sum(mask.pixels)[0] / cv::sum(item.matte->pixels)[0]);
    return item;
  }
  auto known = std::ranges::find_if(mattes_, [&](const auto& one) { return same(one.first, mask); });
  if (known == mattes_.end()) {
    const Mask matte = matteFromMask(pair.source, mask, job);
    known = mattes_.insert(known, {mask, std::make_shared<Mask>(matte.empty() ? mask : matte)});
  }
  Item item{.id = static_cast<int>(index), .matte = known->second, .removed = kind == "remove"};
  if (item.removed) return item;
  item.treatment.seeThrough =
      std::ranges::any_of(pair.description.value("objects", Json::array()), [&](const Json& object) {
        return object.value("glass", false) && object.value("edit", Json()) == edit;
      });
  const Solid solid = solidOf(*space_, item);
  Pose pose{.by = pointFrom(edit["by"]), .scale = edit.value("resize", 1.0), .turn = edit.value("turn", 0.0)};
  // The estimated space has metres of its own.
  if (const double lift = edit.value("lift", 0.0); lift != 0)
    pose.lift = lift * solid.box.center.z() / boxFrom(pair.description.at("box")).center.z();
  item.pose = dictated(space_->camera, solid, pose,
                       kind == "real" ? std::optional(edit.value("scale", 1.0)) : std::nullopt, {});
  return item;
}

StagedCase CaseStager::stage(const Case& pair, const Job& job) try {
  if (!pair.hasEdit())
    throw Error("It has layouts and no mask, so it needs an engine that is conditioned on layouts");
  if (pair.sourceHash != sourceHash_) {
    *this = {};
    space_ = measureSpace(pair.source, job);
    stager_ = std::make_unique<Stager>(pair.source, space_, std::make_shared<Selector>(pair.source, job));
    sourceHash_ = pair.sourceHash;
  }
  Edit edit;
  const bool orbits = pair.description["kind"] == "orbit";
  for (size_t i = 0; !orbits && i < pair.masks.size(); ++i) edit.items.push_back(itemOf(pair, i, job));
  if (const Json move = pair.description.value(orbits ? "edit" : "orbit", Json()); !move.is_null())
    edit.camera = {pointFrom(move.at("around")), move.at("yaw").get<double>(), move.value("pitch", 0.0)};
  return {space_, edit, stager_->prepare(edit, Quality::full, job)};
} catch (const Json::exception& error) {
  throw Error("Its case.json is not as it should be: " + std::string(error.what()));
}

}  // namespace restage
