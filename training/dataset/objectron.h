#pragma once

#include <Eigen/Geometry>
#include <map>

#include "core/files.h"
#include "geometry/solid.h"

namespace restage::dataset {

/// One annotated frame of an Objectron clip, as its upright portrait picture shows it.
struct ClipFrame {
  Camera camera;
  Plane floor;
  std::map<int, Box> boxes;  ///< By the objects' numbers.
  Eigen::Isometry3d cameraFromWorld;
};

/// The frames of a clip's annotation.pbdata that show an object, by their numbers. Throws Error.
std::map<int, ClipFrame> readObjectron(std::span<const unsigned char> bytes);

}  // namespace restage::dataset
