#include <format>
#include <opencv2/imgproc.hpp>

#include "imaging/srgb.h"
#include "training/dataset/blender.h"
#include "training/dataset/case_files.h"

namespace restage {
namespace dataset {
namespace {

namespace fs = std::filesystem;

/// Each object that is edited costs the trainer a fill and a shadow fit.
constexpr size_t mostEditedObjects = 3;

/// A slide must cross the border of a shade that was asked for, or leave the plane of focus.
bool shows(std::optional<Trait> trait, const Set& set, const Pair& pair) {
  if (pair.changed.empty() || (trait != Trait::shade && trait != Trait::focus)) return true;
  const Prop &from = set.objects[pair.changed.front()], &to = pair.after.objects[pair.changed.front()];
  if (from.foot == to.foot || !from.present || !to.present) return true;
  if (trait == Trait::focus) return std::abs(set.boxOf(from).center.z() / set.boxOf(to).center.z() - 1) > 0.2;
  const auto sideOf = [&](const Prop& prop) {
    return set.shadeBorder->heightOf(prop.foot + Vec3::UnitY() * prop.scale * prop.shape->size.y() / 2) /
           prop.radius();
  };
  return sideOf(from) * sideOf(to) < 0 && std::min(std::abs(sideOf(from)), std::abs(sideOf(to))) > 0.7;
}

/// The pairs of one scene. They depend on the settings and `scene` alone.
std::vector<Pair> pairsOf(const DatasetSettings& settings, const Stock& stock, int scene, const Job& job) {
  Dice dice(settings.seed, scene);
  for (int tries = 0; tries < 200; ++tries) {
    job.check();
    Set set = anySet(settings, stock, dice, job);
    const Truth truth(set);
    std::vector<size_t> free;
    for (size_t i = 0; i < set.objects.size() && free.size() < mostEditedObjects; ++i) {
      if (truth.framed(i) && truth.hidden(i) == 0) free.push_back(i);
    }
    if (set.objects.size() < 2 || free.size() < (settings.edits > 3 ? 2U : 1U)) continue;
    if (settings.trait == Trait::glass && free.front() != 0) continue;
    if (set.aperture > 0) set.focus = set.boxOf(set.objects[free.front()]).center.z();
    std::vector<Pair> pairs;
    for (int edit = 0; edit < settings.edits; ++edit) {
      const std::optional<Pair> pair =
          anyPair(set, free[edit * free.size() / settings.edits], settings.kinds, dice);
      if (!pair || !shows(settings.trait, set, *pair)) break;
      pairs.push_back(*pair);
    }
    if (std::ssize(pairs) == settings.edits) return pairs;
  }
  throw Error("No scene with such edits fits a picture of this size");
}

/// What brings all but the brightest parts of `light` under white.
double exposureOf(const cv::Mat3f& light) {
  std::vector<float> peaks;
  for (const cv::Vec3f& pixel : light) peaks.push_back(std::max({pixel[0], pixel[1], pixel[2]}));
  const auto bright = peaks.begin() + std::ssize(peaks) * 98 / 100;
  std::ranges::nth_element(peaks, bright);
  return std::min(0.9 / std::max(*bright, 1e-6F), 0.55 / std::max(cv::mean(peaks)[0], 1e-6));
}

cv::Mat3b developed(const cv::Mat3f& light, double exposure) {
  LinearImage image;
  cv::cvtColor(light * exposure, image, cv::COLOR_RGB2RGBA);
  return overGrey(image);
}

/// All settings that change what a pair of a given name shows.
Json recipeOf(const DatasetSettings& settings, const Stock& stock) {
  return {{"edits", settings.edits},       {"size", {settings.size.width, settings.size.height}},
          {"samples", settings.samples},   {"recipe", static_cast<int>(settings.recipe)},
          {"kinds", settings.kinds},       {"trait", settings.trait ? static_cast<int>(*settings.trait) : -1},
          {"meshes", stock.meshes.size()}, {"hdris", stock.hdris.size()}};
}

class Renderer {
 public:
  Renderer(const DatasetSettings& settings, const Job& job) : settings_(settings), job_(job) {}

  /// Returns how many pairs it wrote.
  int render(int scene, const std::vector<Pair>& pairs) const {
    const int first = scene * settings_.edits;
    // The untouched set comes first. An addition shows it last, and any other edit first.
    const auto isAdded = [](const Pair& pair) { return pair.kind == "add"; };
    std::vector<Set> takes{isAdded(pairs.front()) ? pairs.front().after : pairs.front().before};
    const std::vector<int> due = dueIn(scene);
    for (const int index : due) {
      const Pair& pair = pairs[index - first];
      takes.push_back(isAdded(pair) ? pair.before : pair.after);
    }
    const std::vector<cv::Mat3f> lights = blender_.render(takes, job_);
    const double exposure = exposureOf(lights.front());
    const cv::Mat3b untouched = developed(lights.front(), exposure);
    for (size_t i = 0; i < due.size(); ++i) {
      const Pair& pair = pairs[due[i] - first];
      const cv::Mat3b other = developed(lights[i + 1], exposure);
      CaseFiles files = isAdded(pair) ? filesOf(pair, other, untouched) : filesOf(pair, untouched, other);
      files.description["made_with"] = recipe_;
      files.write(folderOf(due[i]), job_);
    }
    return static_cast<int>(due.size());
  }

  /// The pairs of `scene` that are not there yet.
  std::vector<int> dueIn(int scene) const {
    std::vector<int> due;
    for (int index = scene * settings_.edits; index < endOf(scene); ++index) {
      const fs::path file = folderOf(index) / "case.json";
      if (!fs::exists(file)) {
        due.push_back(index);
      } else if (parseJson(readFile(file), inQuotes(file))["made_with"] != recipe_) {
        throw Error(inQuotes(folderOf(index)) +
                    " was made with other settings; choose another seed or folder");
      }
    }
    return due;
  }

  int endOf(int scene) const { return std::min(settings_.pairs, (scene + 1) * settings_.edits); }
  const Stock& stock() const { return stock_; }

 private:
  fs::path folderOf(int index) const {
    return settings_.output / std::format("{}-{:06}", settings_.seed, index);
  }

  const DatasetSettings& settings_;
  const Job& job_;
  Stock stock_ = stockOf(settings_);
  Json recipe_ = recipeOf(settings_, stock_);
  Blender blender_{settings_};
};

}  // namespace
}  // namespace dataset

Tally renderDataset(const DatasetSettings& settings, const Remark& remark, const Job& job) {
  const dataset::Renderer renderer(settings, job);
  makeFolder(settings.output);
  const int64_t scenes = (settings.pairs + settings.edits - 1) / settings.edits;
  const auto first = static_cast<int>(scenes * settings.task / settings.tasks);
  const auto last = static_cast<int>(scenes * (settings.task + 1) / settings.tasks);
  Tally tally;
  for (int scene = first; scene < last; ++scene) {
    job.report("Rendering pairs", 1.0 * (scene - first) / (last - first));
    const auto due = static_cast<int>(renderer.dueIn(scene).size());
    tally.kept += renderer.endOf(scene) - scene * settings.edits - due;
    if (due == 0) continue;
    std::vector<dataset::Pair> pairs;
    try {
      pairs = dataset::pairsOf(settings, renderer.stock(), scene, job);
    } catch (const Error& error) {
      remark(std::format("Skipped scene {}: {}", scene, error.what()));
      tally.skipped += due;
      continue;
    }
    tally.done += renderer.render(scene, pairs);
  }
  return tally;
}

}  // namespace restage
