#include <charconv>
#include <format>
#include <opencv2/imgproc.hpp>

#include "imaging/mask_file.h"
#include "pipeline/analysis.h"
#include "training/dataset/case_files.h"
#include "training/dataset/objectron.h"
#include "training/pair_files.h"

namespace restage {
namespace dataset {
namespace {

namespace fs = std::filesystem;

constexpr std::array beforeNames{"source", "before"}, afterNames{"target", "after"};
constexpr std::array beforeMasks{"mask", "source_mask", "before_mask"};
constexpr std::array afterMasks{"target_mask", "after_mask"};

/// `depth` under the scale and shift that bring it closest to `reference` where `steady` is set.
cv::Mat1f aligned(const cv::Mat1f& depth, const cv::Mat1f& reference, const cv::Mat1b& steady) {
  cv::Scalar mean, deviation;
  cv::meanStdDev(depth, mean, deviation, steady);
  const double level = cv::mean(reference, steady)[0];
  const double scale = cv::mean((depth - mean[0]).mul(reference - level), steady)[0] /
                       std::max(1e-12, deviation[0] * deviation[0]);
  return (depth - mean[0]) * scale + level;
}

/// Without a mask of the object afterwards, it is a removal.
CaseFiles photographed(const fs::path& folder, const Job& job) {
  const Photo before = Photo::open(requiredPicture(folder, beforeNames), job),
              after = Photo::open(requiredPicture(folder, afterNames), job);
  const cv::Size size = before.size();
  if (after.size() != size) throw Error("Its two pictures differ in size");
  const Mask mask = readMask(requiredPicture(folder, beforeMasks), size, job);
  const std::optional<fs::path> afterMask = pictureIn(folder, afterMasks);
  const Mask targetMask = afterMask ? readMask(*afterMask, size, job) : Mask();
  const cv::Mat1b from = mask.cut(before.frame()) > 127, to = targetMask.cut(before.frame()) > 127;
  const auto space = measureSpace(before, job), later = measureSpace(after, job);
  const cv::Mat1f depth = resized(space->depth, size);
  // Far walls and the sky would swamp the fit.
  const cv::Mat1f targetDepth =
      aligned(resized(later->depth, size), depth, ~(from | to) & (depth < 3 * cv::mean(depth, from)[0]));
  const Solid solid = fitSolid(*space, mask);
  CaseFiles files;
  Json edit = Json::object();
  if (afterMask) {
    edit = dragBetween(from, to);
    edit["by"] = toJson(later->camera.project(fitSolid(*later, targetMask).box.foot()) -
                        space->camera.project(solid.box.foot()));
    edit["depth_by"] = cv::mean(targetDepth, to)[0] - cv::mean(depth, from)[0];
    files.addPicture("target_mask.png", to);
  }
  const std::string kind = afterMask ? "real" : "remove";
  files.description = {{"kind", kind},
                       {"camera", toJson(space->camera)},
                       {"floor", toJson(solid.support)},
                       {"box", toJson(solid.box)},
                       {"click", toJson(cv::Point2d(deepestIn(from)))},
                       {"edit", edit},
                       {"prompt", promptFor(kind, "object", edit, size)},
                       {"estimated", true}};
  files.addPicture("source.jpg", before.srgb(before.frame(), size));
  files.addPicture("target.jpg", after.srgb(after.frame(), size));
  files.addPicture("mask.png", from);
  files.addDepth("depth.png", depth);
  files.addDepth("target_depth.png", targetDepth);
  return files;
}

CaseFiles filmed(const std::array<fs::path, 2>& pictures, const ClipFrame& first, const ClipFrame& second,
                 const Job& job) {
  CaseFiles files;
  const cv::Size size = fitted(first.camera.size, 1024);
  for (const auto& [name, file] : std::views::zip(std::array{"source.jpg", "target.jpg"}, pictures)) {
    const Photo photo = Photo::open(file, job);
    if (std::abs(photo.size().aspectRatio() / size.aspectRatio() - 1) > 0.02)
      throw Error(inQuotes(file) + " is not the upright frame that was annotated");
    files.addPicture(name, photo.srgb(photo.frame(), size));
  }
  const Eigen::Isometry3d secondFromFirst = second.cameraFromWorld * first.cameraFromWorld.inverse();
  Json objects;
  std::vector<StagedBox> boxes;
  for (const Box& box : first.boxes | std::views::values) {
    boxes.push_back({box, box, first.floor});
    objects.push_back({{"box", toJson(box)}, {"target_box", toJson(box)}});
  }
  const Camera camera = first.camera.resizedTo(size);
  files.description = {{"kind", "view"},
                       {"camera", toJson(camera)},
                       {"floor", toJson(first.floor)},
                       {"objects", objects},
                       {"target_camera", toJson(second.camera.resizedTo(size))},
                       {"target_floor", toJson(second.floor)},
                       {"credit", "Objectron, Google Research, C-UDA 1.0"}};
  files.addLayouts({.camera = camera, .floor = first.floor}, boxes, secondFromFirst);
  return files;
}

class Importer {
 public:
  Importer(const DatasetSettings& settings, const Remark& remark, const Job& job)
      : settings_(settings), remark_(remark), job_(job) {}

  void walk(const fs::path& folder, const std::string& name, int depth) {
    job_.report("Importing");
    if (fs::exists(folder / "annotation.pbdata")) return attempt(folder, [&] { addClip(folder, name); });
    if (pictureIn(folder, beforeNames) || pictureIn(folder, afterNames))
      return add(folder, name, [&] { return photographed(folder, {job_.stop}); });
    for (const fs::path& entry : entriesOf(folder)) {
      if (depth == 0 || !fs::is_directory(entry) || sameFile(entry, settings_.output)) continue;
      walk(entry, (depth == mostDepth ? "" : name + '-') + entry.filename().string(), depth - 1);
    }
  }

  static constexpr int mostDepth = 4;
  Tally tally;

 private:
  void attempt(const fs::path& folder, const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      if (writing_) throw;
      remark_("Skipped " + inQuotes(folder) + ": " + error.what());
      ++tally.skipped;
    }
  }

  void add(const fs::path& folder, const std::string& name, const std::function<CaseFiles()>& make) {
    if (fs::exists(settings_.output / name)) {
      ++tally.kept;
      return;
    }
    attempt(folder, [&] {
      const CaseFiles files = make();
      writing_ = true;
      files.write(settings_.output / name, job_);
      writing_ = false;
      ++tally.done;
    });
  }

  /// Pairs frames that lie half the clip apart, `edits` times.
  void addClip(const fs::path& folder, const std::string& name) {
    const std::map<int, ClipFrame> frames = readObjectron(readFile(folder / "annotation.pbdata", job_));
    std::map<int, fs::path> found;
    for (const fs::path& file : entriesOf(folder)) {
      const std::string stem = file.stem();
      int number = -1;
      if (std::from_chars(stem.data(), stem.data() + stem.size(), number).ptr == stem.data() + stem.size() &&
          frames.contains(number))
        found[number] = file;
    }
    const std::vector<std::pair<int, fs::path>> pictures(found.begin(), found.end());
    const size_t half = pictures.size() / 2, count = std::min<size_t>(half, settings_.edits);
    if (half == 0) throw Error("It needs two frames as pictures named by their numbers, such as 0.jpg");
    for (size_t i = 0; i < count; ++i) {
      const auto &first = pictures[i * half / count], &second = pictures[i * half / count + half];
      add(folder, std::format("{}-{}-{}", name, first.first, second.first), [&] {
        return filmed({first.second, second.second}, frames.at(first.first), frames.at(second.first), job_);
      });
    }
  }

  const DatasetSettings& settings_;
  const Remark& remark_;
  const Job& job_;
  bool writing_ = false;  ///< A failure to write is no fault of the pair, and ends the run.
};

}  // namespace
}  // namespace dataset

Tally importDataset(const std::filesystem::path& from, const DatasetSettings& settings, const Remark& remark,
                    const Job& job) {
  if (!std::filesystem::is_directory(from)) throw Error(inQuotes(from) + " is not a folder");
  dataset::Importer importer(settings, remark, job);
  importer.walk(from, std::filesystem::canonical(from).filename(), dataset::Importer::mostDepth);
  const Tally& tally = importer.tally;
  if (tally.done + tally.kept + tally.skipped == 0)
    throw Error("There are no pairs or clips in " + inQuotes(from));
  return tally;
}

}  // namespace restage
