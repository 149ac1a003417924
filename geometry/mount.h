#pragma once

#include "geometry/solid.h"

namespace restage {

/// A support that is no floor.
enum class Mount { wall, ceiling };

/// A box round the object that `matte` covers, whose bottom face lies on the wall behind it or the ceiling
/// over it. The object then slides along that as others do along the floor. Throws Error if there can be none
/// there.
Box mountedBox(const Space& space, const Mask& matte, Mount mount);

}  // namespace restage
