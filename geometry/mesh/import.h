#pragma once

#include "geometry/mesh.h"

namespace restage {

/// Reads the model at the canonical `path` through Assimp, which a broken file can crash. What it throws
/// gives only the cause, as in "it has no triangles".
Mesh importMesh(const std::filesystem::path& path);

}  // namespace restage
