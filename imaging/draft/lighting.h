#pragma once

#include <vector>

#include "geometry/camera.h"

namespace restage {

using Vec3f = Eigen::Vector3f;

/// A distant, round light.
struct Light {
  Vec3f toward = Vec3f::UnitY();
  float spread = 0;  ///< Its angular standard deviation, in radians; `ambient` for the whole sky.
  float share = 0;   ///< Of all the light on open ground.

  static constexpr float ambient = 2;

  /// What it gives a surface that faces along `normal`, where open ground faces `up` and gets 1 in all.
  float on(const Vec3f& normal, const Vec3f& up) const;
};

/// The light round an object, in the photo's frame. Whatever the shares leave comes evenly from all sides.
struct Lighting {
  std::vector<Light> lights;
  Vec3f up = -Vec3f::UnitY();

  /// The part of on() that nothing shades: the even light, and what the ground throws back.
  float unshaded(const Vec3f& normal) const;
  /// The light on a surface that faces along `normal`; 1 on open ground.
  float on(const Vec3f& normal) const;
};

/// How the light meets an object at a pose. The default is even light.
struct Shading {
  Lighting lighting;
  Eigen::Matrix3d turn =
      Eigen::Matrix3d::Identity();  ///< Of the object in the scene, whatever the camera does.
  bool foreign = false;             ///< Whether it was photographed in another, unknown light.

  Vec3f turned(const Vec3& normal) const { return (turn * normal).normalized().cast<float>(); }

  /// What brings a colour that the photo shows on a surface with the normal `seen` to the object's surface
  /// that had the normal `own` before the turn.
  float gain(const Vec3& seen, const Vec3& own) const;
};

}  // namespace restage
