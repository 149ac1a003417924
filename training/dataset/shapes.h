#pragma once

#include "geometry/camera.h"
#include "geometry/mesh.h"
#include "training/dataset/dice.h"

namespace restage::dataset {

/// A thing that stands on the origin, in a box of `size` whose longest side is 1.
struct Shape {
  std::string name;  ///< For prompts.
  Mesh mesh;
  Vec3 size;
};

/// `mesh` as a shape, turned by `quarters` of a turn.
Shape shapeOf(std::string name, Mesh mesh, int quarters);

/// A cube, a sphere or a cylinder in a plain colour.
Shape anyPrimitive(Dice& dice);
/// A vessel, a carton, a piece of furniture or a figure, with a texture.
Shape anyThing(Dice& dice);

/// The rectangle from `corner` along both sides, with `texture` repeating every `period`, or else `colour`.
Mesh panel(const Vec3& corner, const Vec3& across, const Vec3& up, const Bytes& texture, double period,
           const Eigen::Vector4f& colour = Eigen::Vector4f::Ones());

}  // namespace restage::dataset
