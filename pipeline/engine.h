#pragma once

#include <map>
#include <span>

#include "inference/diffusion.h"
#include "pipeline/models/store.h"
#include "scene/edit.h"

namespace restage {

/// How an engine is told of an edit.
enum class Conditioning {
  draft,   ///< It sees the draft, and finishes it.
  rope,    ///< RoPEMover: the photo and masks, with warped positions and depth.
  layout,  ///< Thinking in Boxes: the photo, and pictures of the boxes before and after.
};

/// What an edit asks of an engine, from the least to the most.
enum class Demand { removing, adding, sliding, turning, orbiting };

Demand demandOf(const Edit& edit);

/// A diffusion engine: a backbone and a conditioning. The draft alone is none.
struct Engine {
  std::string name;  ///< Also that of its model.
  std::string summary;
  std::string needs;
  std::optional<inference::Family> family;
  Conditioning conditioning;
  int steps = 1;
  double guidance = 1;
  uint64_t seed = 0;
  std::vector<Demand> suits;
  bool wantsGpu = false;     ///< Without one it takes so long that `auto` passes it over.
  bool sigmoidGelu = false;  ///< Whether its own adapter was trained with that activation.

  /// Whether it is the small one that comes with the program. That has no model, and relights the draft.
  bool builtIn() const { return !family; }
  const Model& model() const { return modelNamed(name); }
  /// Its model and that one's adapter.
  std::vector<Model> models() const { return builtIn() ? std::vector<Model>() : withAdapter(model()); }
  bool isAccepted(const ModelStore& store) const { return builtIn() || store.accepted(model()); }
  bool isInstalled(const ModelStore& store) const;
};

/// In the order in which `auto` prefers them.
std::span<const Engine> engines();

/// The parts of a conditioning that the papers' ablations leave out.
struct Ablations {
  bool warp = false;
  bool depth = false;
  bool floor = false;
  bool faceColours = false;
};

/// What a user can set. All that is left open comes from the engine and the scene.
struct EngineSettings {
  std::string engine = "auto";
  std::optional<std::filesystem::path> weights;
  std::optional<std::filesystem::path> lora;
  std::optional<Conditioning> conditioning;
  inference::Precision precision = inference::Precision::automatic;
  std::optional<std::string> prompt;
  std::optional<int> steps;
  std::optional<int> warpSteps;
  std::optional<double> guidance;
  std::optional<uint64_t> seed;
  Ablations without;
  bool asPublished = false;
  bool fast = false;
  bool dumps = false;
};

inline constexpr size_t longestPrompt = 4000;  ///< In bytes.

/// What `auto` goes by.
struct Machine {
  bool gpu = false;
  int64_t memory = 0;

  static Machine here();
};

/// The engine that renders with `settings`, or null for the draft. `auto` takes the one that the weights are
/// for, or else the best that is installed, accepted and fit for the edit and the machine. Reads little and
/// loads nothing. Throws Error for an unknown engine, one that is not installed, or settings that it cannot
/// follow.
const Engine* chooseEngine(const EngineSettings& settings, Demand demand,
                           const ModelStore& store = ModelStore(),
                           const std::function<Machine()>& machine = Machine::here);

/// The names of the conditionings on the command line and in adapters' metadata.
const std::map<std::string, Conditioning>& conditioningNames();

}  // namespace restage
