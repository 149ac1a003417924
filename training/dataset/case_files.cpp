#include "training/dataset/case_files.h"

#include <format>
#include <opencv2/imgproc.hpp>

#include "imaging/mask_file.h"
#include "imaging/photo.h"

namespace restage::dataset {
namespace {

namespace fs = std::filesystem;

std::string joined(const std::vector<std::string>& parts, std::string_view link) {
  return parts | std::views::join_with(link) | std::ranges::to<std::string>();
}

cv::Point2d centroidOf(const cv::Mat1b& mask) {
  const cv::Moments moments = cv::moments(mask, true);
  return {moments.m10 / moments.m00, moments.m01 / moments.m00};
}

/// As the verbs would be told of it, seen by the first camera.
Json editOf(const Pair& pair, size_t index, const Truth& before, const Truth& after) {
  const Prop &from = pair.before.objects[index], &to = pair.after.objects[index];
  const Set& set = pair.before;
  const auto pixelUnder = [&](const Prop& prop) {
    return set.camera.project(set.cameraFromWorld * Vec3(prop.foot.x(), 0, prop.foot.z()));
  };
  if (!to.present || pair.kind == "orbit") return Json::object();
  if (!from.present) return {{"at", toJson(pixelUnder(to))}};
  Json edit{{"by", toJson(pixelUnder(to) - pixelUnder(from))},
            {"turn", to.turn - from.turn},
            {"lift", to.foot.y()},
            {"resize", to.scale / from.scale},
            {"depth_by", set.boxOf(to).center.z() - set.boxOf(from).center.z()}};
  edit.update(dragBetween(before.wholes[index], after.wholes[index]));
  return edit;
}

}  // namespace

void CaseFiles::addPicture(const std::string& name, const cv::Mat& srgb) {
  files_.push_back(srgb.channels() == 1 ? encodeMask(name, {{}, srgb}, srgb.size())
                                        : Photo::fromSrgb(srgb).encode(name, {}));
}

void CaseFiles::addDepth(const std::string& name, const cv::Mat1f& metres) {
  cv::Mat1w millimetres;
  metres.convertTo(millimetres, CV_16U, 1000);
  millimetres.setTo(0, millimetres == UINT16_MAX);
  files_.push_back(encodeGrey(name, millimetres));
}

void CaseFiles::addLayouts(const Space& space, std::span<const StagedBox> boxes,
                           const Eigen::Isometry3d& targetFromSource) {
  const auto [source, target] = layoutsOf(space, boxes, targetFromSource);
  addPicture("layout.png", source.draw(space.camera.size));
  addPicture("target_layout.png", target.draw(space.camera.size));
  for (const auto& row : targetFromSource.affine().rowwise())
    description["target_from_source"].push_back({row[0], row[1], row[2], row[3]});
}

void CaseFiles::write(const fs::path& folder, const Job& job) const {
  const std::string text = textOf(description);
  std::vector<Output> all = files_;
  all.push_back({"case.json", {text.begin(), text.end()}});
  writeFolder(folder, std::move(all), job);
}

Json dragBetween(const cv::Mat1b& from, const cv::Mat1b& to) {
  return {{"centroid_by", toJson(centroidOf(to) - centroidOf(from))},
          {"scale", std::sqrt(1.0 * cv::countNonZero(to) / cv::countNonZero(from))}};
}

std::string promptFor(const std::string& kind, const std::string& name, const Json& edit,
                      const cv::Size& size) {
  if (kind == "remove") return std::format("Remove the {}, with its shadow and reflection.", name);
  if (kind == "add")
    return std::format("Blend the {} into the scene, with matching light, contact and shadow.", name);
  if (kind == "orbit") return "Show the scene from another side.";
  std::vector<std::string> ways;
  if (const double right = pointFrom(edit.at("centroid_by")).x / size.width; std::abs(right) > 0.02)
    ways.emplace_back(right < 0 ? "to the left" : "to the right");
  if (const double growth = edit.at("scale").get<double>() / edit.value("resize", 1.0);
      std::abs(growth - 1) > 0.05)
    ways.emplace_back(edit.at("depth_by") < 0 ? "closer to the camera" : "farther back");
  if (edit.value("lift", 0.0) > 0) ways.emplace_back("up");
  std::vector<std::string> steps;
  if (!ways.empty()) steps.push_back(std::format("Move the {} {}.", name, joined(ways, " and ")));
  if (const double turn = edit.value("turn", 0.0); turn != 0)
    steps.push_back(std::format("Turn the {} {}.", name, turn < 0 ? "clockwise" : "counter-clockwise"));
  if (const double resize = edit.value("resize", 1.0); resize != 1)
    steps.push_back(std::format("Make the {} {}.", name, resize < 1 ? "smaller" : "larger"));
  if (steps.empty()) return std::format("Move the {} slightly.", name);
  return joined(steps, " ");
}

CaseFiles filesOf(const Pair& pair, const cv::Mat3b& source, const cv::Mat3b& target) {
  const Truth before(pair.before), after(pair.after);
  const Set& set = pair.before;
  const Json orbit{{"around", toJson(pair.around)}, {"yaw", pair.yaw}, {"pitch", pair.pitch}};
  const size_t own = pair.changed.front();
  CaseFiles files;
  files.addPicture("source.jpg", source);
  files.addPicture("target.jpg", target);
  files.addDepth("depth.png", before.depth);
  files.addDepth("target_depth.png", after.depth);
  Json objects;
  std::vector<StagedBox> boxes;
  std::string prompt;
  for (size_t index = 0; index < set.objects.size(); ++index) {
    const Prop &from = set.objects[index], &to = pair.after.objects[index];
    const auto boxOf = [&](const Prop& prop) {
      return prop.present ? std::optional(set.boxOf(prop)) : std::nullopt;
    };
    boxes.push_back({boxOf(from), boxOf(to), set.floor()});
    Json object{{"name", from.shape->name},
                {"glass", from.glass},
                {"box", toJson(boxOf(from))},
                {"target_box", toJson(boxOf(to))}};
    if (std::ranges::contains(pair.changed, index)) {
      const std::string suffix = index == own ? ".png" : std::format("-{}.png", index);
      object["mask"] = "mask" + suffix;
      object["edit"] = editOf(pair, index, before, after);
      // An added object is marked where it goes.
      files.addPicture("mask" + suffix, (from.present ? before : after).masks[index]);
      files.addPicture("whole_mask" + suffix, (from.present ? before : after).wholes[index]);
      if (to.present) files.addPicture("target_mask" + suffix, after.masks[index]);
      if (to.present) files.addPicture("target_whole_mask" + suffix, after.wholes[index]);
      prompt +=
          (prompt.empty() ? "" : " ") + promptFor(pair.kind, from.shape->name, object["edit"], source.size());
    }
    objects.push_back(object);
  }
  if (pair.kind == "add") {
    cv::Mat cutout;
    cv::merge(std::vector<cv::Mat>{target, after.masks[own]}, cutout);
    files.addPicture("object.png", cutout);
  }
  files.description = {
      {"kind", pair.kind},
      {"camera", toJson(set.camera)},
      {"floor", toJson(set.floor())},
      {"box", toJson(set.boxOf(set.objects[own]))},
      {"click", toJson(cv::Point2d(deepestIn((pair.kind == "add" ? after : before).masks[own])))},
      {"edit", pair.kind == "orbit" ? orbit : objects[own]["edit"]},
      {"prompt", prompt},
      {"objects", objects},
      {"target_camera", toJson(set.camera)},
      {"target_floor", toJson(pair.after.floor())}};
  if (pair.kind == "stage") files.description["orbit"] = orbit;
  files.addLayouts({.camera = set.camera, .floor = set.floor()}, boxes,
                   pair.after.cameraFromWorld * set.cameraFromWorld.inverse());
  return files;
}

}  // namespace restage::dataset
