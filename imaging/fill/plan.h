#pragma once

#include "imaging/fill/mosaic.h"

namespace restage::fill {

/// Fills as much of the hole as there are sources for: first with copies that suit the whole of it, then with
/// ever smaller ones wherever it is worst.
Mosaic planMosaic(const Canvas& canvas, const Job& job);

}  // namespace restage::fill
