#pragma once

#include <functional>

#include "core/job.h"

namespace restage {

/// Ctrl+C ends the program at once, except during `work`: there it cancels the job, and ends the program once
/// `work` has cleared its temporary files away. The same goes for `kill` and a closed terminal.
void withSignalsDeferred(const std::function<void(const Job&)>& work);

}  // namespace restage
