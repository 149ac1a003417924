#pragma once

#include "core/files.h"
#include "imaging/stage.h"
#include "inference/relighter.h"
#include "pipeline/engine.h"

namespace restage {

struct Rendering {
  Finishes finishes;  ///< For Edit::finishes.
  uint64_t seed = 0;
  std::string prompt;        ///< That of the first run.
  std::vector<Output> dump;  ///< What the engine saw and drew, if asked for. The paths are bare names.
};

/// What the user says, or else what the adapter does, or else the engine's own.
Conditioning conditioningOf(const Engine& engine, const EngineSettings& settings);

/// Runs the diffusion engines, and keeps the last one loaded. For one thread at a time.
class Denoiser {
 public:
  Denoiser();
  ~Denoiser();

  /// Opens and checks the engine's files, unless they are open. Throws Error.
  void load(const Engine& engine, const EngineSettings& settings, const Job& job = {});

  /// Loads, and draws `edit`, for which `stage` was prepared in full. `glimpse` is shown each step.
  Rendering render(const Engine& engine, const EngineSettings& settings, const Stage& stage,
                   const Space& space, Edit edit, const Job& job = {},
                   const std::function<void(const Finishes&)>& glimpse = {});

  /// Loads, and draws the whole of `photo` from two layouts of its size. For an engine that is conditioned on
  /// those.
  cv::Mat3b renderLayouts(const Engine& engine, const EngineSettings& settings, const Photo& photo,
                          const std::array<cv::Mat3b, 2>& layouts, const Job& job = {});

 private:
  std::optional<std::filesystem::path> relighterFile_;
  std::unique_ptr<inference::Relighter> relighter_;
  inference::Checkpoint checkpoint_;
  Conditioning conditioning_ = Conditioning::draft;
  std::unique_ptr<inference::Diffusion> diffusion_;
};

}  // namespace restage
