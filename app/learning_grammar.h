#pragma once

#include "app/options.h"

namespace restage {

/// Declares `dataset`, `train` and `evaluate`. The one that is given is left in `chosen`.
void addLearningVerbs(CLI::App& app, std::optional<Verb>& chosen);

}  // namespace restage
