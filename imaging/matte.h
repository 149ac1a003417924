#pragma once

#include "core/job.h"
#include "core/raster.h"
#include "imaging/photo.h"

namespace restage {

/// Solves an object's true coverage at full size, from an outline that may be off by `slack` pixels.
Mask solveMatte(const Photo& photo, const Mask& outline, double slack, const Job& job = {});

/// A user's mask as a matte: one with hard edges is matted but keeps its half-way line, and one that is soft
/// already is kept.
Mask matteFromMask(const Photo& photo, const Mask& mask, const Job& job = {});

/// The object alone, over the matte's bounds: its own colours, free of the background's, times its coverage.
Patch cutOut(const Photo& photo, const Mask& matte, const Job& job = {});

}  // namespace restage
