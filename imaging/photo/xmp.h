#pragma once

#include "core/files.h"

namespace restage {

/// The XMP packet for an export: the credits, captions and camera settings of `original`, which may be empty
/// or damaged, and IPTC's mark of an edited or partly `generated` picture. It fits in a JPEG segment.
Bytes exportedXmp(const Bytes& original, bool generated = false);

}  // namespace restage
