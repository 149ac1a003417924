#pragma once

#include "imaging/orbit/scenery.h"

namespace restage::orbit {

/// The facets of all the sheets of `scenery`. They share one lattice, so sheets that join leave no crack.
std::vector<Facet> facetsOf(const Scenery& scenery, const Job& job);

}  // namespace restage::orbit
