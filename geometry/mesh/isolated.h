#pragma once

#include <functional>
#include <optional>

#include "core/files.h"

namespace restage {

/// What `work` returns when run in a child process with 4 GB and a minute to spend. Nothing if it crashes or
/// runs out of either. Cancel ends it at once. `work` must not need a lock that another thread may hold.
std::optional<Bytes> isolated(const std::function<Bytes()>& work, const Job& job);

}  // namespace restage
