#pragma once

#include "core/files.h"
#include "pipeline/engine.h"
#include "training/dataset.h"

namespace restage {

struct EvaluateSettings {
  EngineSettings engine;
  std::filesystem::path data;
  std::optional<std::filesystem::path> report;
  std::optional<std::filesystem::path> results;  ///< Where the edited pictures go.
  std::optional<std::filesystem::path> given;    ///< Another tool's pictures, to score in place of ours.
  bool pixelsOnly = false;                       ///< Whether the measures that need a network are left out.
};

/// Scores an engine on each pair, and writes the report. Returns the scores as JSON.
std::string evaluate(const EvaluateSettings& settings, const Remark& remark, const Job& job);

}  // namespace restage
