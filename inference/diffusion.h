#pragma once

#include <optional>

#include "inference/runtime.h"
#include "inference/tokenizer.h"

namespace restage::inference {

/// The backbones, named for their transformers.
enum class Family { qwenImage, flux, flux2 };

/// That of the pipeline in `folder`. Throws CheckpointError.
Family familyOf(const std::filesystem::path& folder);

/// The value under `key` in a safetensors file's metadata, or nothing. Throws CheckpointError.
std::string metadataOf(const std::filesystem::path& file, const std::string& key);

class Lora;

/// What to load.
struct Checkpoint {
  std::filesystem::path folder;  ///< In diffusers' layout.
  std::optional<std::filesystem::path> lora;
  Precision precision = Precision::automatic;
  /// x * sigmoid(1.702 x) in place of GELU in the transformer, for an adapter that was trained so.
  bool sigmoidGelu = false;
  std::shared_ptr<Lora> learning;  ///< In place of `lora`, one that is being trained.

  bool operator==(const Checkpoint&) const = default;
};

/// 8-bit sRGB, in row order.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> rgb;

  bool operator==(const Picture&) const = default;
};

/// A token of a reference that is told that it lies elsewhere.
struct Displacement {
  int stream = 1;  ///< The target is stream 0.
  int token = 0;   ///< In row order.
  float row = 0;   ///< Within the grid; may be fractional.
  float column = 0;
};

/// RoPEMover's changes to the rotary table.
struct RopeEdit {
  /// From 1 to 2 for each token, or empty. It replaces the first entry in the target and the first reference.
  std::vector<float> depth;
  std::vector<Displacement> warp;
  /// The steps that are warped. Otherwise, those above the noise level at which the paper stops.
  std::optional<int> warpSteps;
};

struct Request {
  std::string prompt;
  std::vector<Picture> references;  ///< At least one. All have the result's size, a multiple of cell().
  RopeEdit rope;
  int steps = 1;
  /// Embedded if the transformer takes it. Otherwise true guidance against an empty prompt, unless it is 1.
  double guidance = 1;
  uint64_t seed = 0;
  bool keepsFirstStep = false;
  /// Whether to take the shortcuts of diffusion/shortcuts.h, which change the result.
  bool fast = false;
  /// For those: non-zero for each of the target's tokens that the edit can change. Empty for all.
  std::vector<uint8_t> edited;
};

struct Result {
  Picture picture;
  /// If asked for, a safetensors file of `latents`, `text`, `rope`, `sigmas` and `velocity`.
  std::vector<uint8_t> firstStep;
};

/// Follows a run. Both cancel it by throwing.
struct Watcher {
  enum class Phase { reading, encoding, denoising, decoding };

  /// Called between blocks, with the share of the phase that is done.
  std::function<void(Phase, double fraction)> pulse = [](Phase, double) {};
  /// Called after each step, with a small picture of where it is heading.
  std::function<void(const Picture&)> preview;
};

/// A whole editing pipeline. It keeps its recent prompts and references encoded. For one thread at a time.
class Diffusion {
 public:
  /// Maps and checks every tensor, and reads few. Throws Failure.
  Diffusion(const Checkpoint& checkpoint, const TokenizerLoader& tokenizers);
  ~Diffusion();

  /// The side of a token in pixels.
  int cell() const;

  /// Throws Failure if memory runs out or the numbers do.
  Result run(const Request& request, const Watcher& watcher = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace restage::inference
