#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "pipeline/models/hub.h"

namespace restage {

/// Completes `file`, which may hold the first part already, with the `bytes` at `resource` under the hub's
/// endpoint. Dropped and silent connections are resumed. `progress` gets the file's size many times a second,
/// and cancels by throwing. On failure what has arrived stays, and Error gives the bare cause.
/// Runs on any thread of a program that has a QCoreApplication.
void download(const Hub& hub, const std::string& resource, const std::filesystem::path& file, int64_t bytes,
              const std::function<void(int64_t)>& progress);

}  // namespace restage
