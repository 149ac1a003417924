#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <optional>
#include <vector>

#include "core/job.h"

namespace restage {

enum class Recipe {
  mixed,       ///< One scene in five is of primitives.
  primitives,  ///< RoPEMover's: two to six plain solids, of which one moves.
  meshes,      ///< Thinking in Boxes': textured things that turn, grow and move, under two cameras.
};

/// What a scene is sure to have. Without one, each comes now and then.
enum class Trait { glossy, glass, shade, focus };

/// The edits that can be asked for. A slide that ends behind or in front of something is named for that.
const std::vector<std::string>& editKinds();

struct DatasetSettings {
  std::filesystem::path output;
  int pairs = 1;
  uint64_t seed = 0;
  int edits = 1;  ///< Pairs in a row that share a scene and its first picture.
  int task = 0;   ///< Of `tasks`, which share the scenes out.
  int tasks = 1;
  cv::Size size{768, 512};
  int samples = 24;
  Recipe recipe = Recipe::mixed;
  std::vector<std::string> kinds;  ///< Of editKinds; empty for all.
  std::optional<Trait> trait;
  std::optional<std::filesystem::path> blender, meshes, hdris;
};

/// Told of each thing that is skipped, in one line.
using Remark = std::function<void(const std::string&)>;

struct Tally {
  int done = 0;
  int kept = 0;  ///< Those that an earlier run had written.
  int skipped = 0;
};

/// Renders the case folders that are not there yet. Each appears whole or not at all.
Tally renderDataset(const DatasetSettings& settings, const Remark& remark, const Job& job);

/// Makes case folders of the photographed pairs and Objectron clips in the subfolders of `from`.
Tally importDataset(const std::filesystem::path& from, const DatasetSettings& settings, const Remark& remark,
                    const Job& job);

}  // namespace restage
