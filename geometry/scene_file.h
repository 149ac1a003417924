#pragma once

#include <span>

#include "core/files.h"
#include "geometry/solid.h"

namespace restage {

struct NamedBox {
  std::string name;
  Box box;  ///< Its front is along its depth axis; see facing().
};

/// The camera, a checkerboard for the floor, and the colour-faced boxes as one self-contained glTF file for
/// `path`, which must end in .glb or .gltf. It is in metres with Y up, and the origin is on the floor below
/// the camera. Rendered at the photo's shape, it lines up with the photo.
Output encodeScene(const std::filesystem::path& path, const Camera& camera, const std::optional<Plane>& floor,
                   std::span<const NamedBox> boxes);

}  // namespace restage
