#pragma once

#include "app/options.h"

namespace restage {

/// Which engine, with what weights, and where.
void addModelOptions(CLI::App& verb, EngineSettings& settings, std::string& device);
/// Those, and how it samples.
void addEngineOptions(CLI::App& verb, EngineSettings& settings, std::string& device);

/// Those, and all outputs. The result is to be called once they have been parsed.
std::function<void()> addRendition(CLI::App& verb, Rendition& rendition);

}  // namespace restage
