#pragma once

#include "pipeline/selection/prominence.h"
#include "pipeline/selection/sight.h"

namespace restage {

/// The small things that lie on `carrier` or stick out of its top, and would be left in mid-air without it.
std::vector<Reading> loadsOf(const Sight& whole, const Prominence& prominence, const Reading& carrier);

}  // namespace restage
