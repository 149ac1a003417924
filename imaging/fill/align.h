#pragma once

#include "imaging/fill/focus.h"

namespace restage::fill {

/// `copy`, bent as little as need be for its lines to meet those of the focus's probes. This makes up for
/// a plane that is a few degrees off, and for the lens.
Copy aligned(const Canvas& canvas, const Focus& focus, Copy copy);

}  // namespace restage::fill
