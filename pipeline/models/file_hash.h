#pragma once

#include <filesystem>
#include <functional>

#include "pipeline/models/catalog.h"

namespace restage {

/// Whether the file at `path` has the size and hash of `expected`. `progress` gets the share that has been
/// read, and cancels by throwing.
bool hasContent(const std::filesystem::path& path, const ModelFile& expected,
                const std::function<void(double)>& progress);

/// In hexadecimal; empty if the file cannot be read.
std::string sha256Of(const std::filesystem::path& path, const std::function<void(double)>& progress);

}  // namespace restage
