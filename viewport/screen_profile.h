#pragma once

#include "core/files.h"

namespace restage {

/// The ICC profile that the desktop has set for the primary display; empty if there is none, or off X11.
Bytes screenProfile();

}  // namespace restage
