#pragma once

#include "pipeline/engine.h"
#include "training/dataset.h"
#include "training/loop/trainer.h"

namespace restage {

/// What is left open comes from the paper whose conditioning is trained.
struct TrainSettings {
  EngineSettings engine;  ///< Its LoRA, or the built-in engine's weights, are what training starts from.
  std::filesystem::path data, output;
  std::optional<std::filesystem::path> real, validation, cache;
  int steps = 1;
  std::optional<int> realSteps, rank, batch;
  std::optional<training::Method> method;
  std::optional<double> rate;
  int saveEvery = 250;
  bool keepsActivations = false;
};

/// Trains, or goes on from the checkpoint beside the output. Throws Error.
void train(const TrainSettings& settings, const Remark& remark, const Job& job);

}  // namespace restage
