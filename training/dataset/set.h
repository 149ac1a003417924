#pragma once

#include <Eigen/Geometry>

#include "geometry/solid.h"
#include "training/dataset.h"
#include "training/dataset/shapes.h"

/// A scene to render. The world is in metres with Y up, and its floor is Y = 0.
namespace restage::dataset {

struct Prop {
  std::shared_ptr<const Shape> shape;
  double roughness = 0.5;
  bool metal = false;
  bool glass = false;
  Vec3 foot = Vec3::Zero();
  double turn = 0;  ///< Degrees, counter-clockwise seen from above.
  double scale = 1;
  bool present = true;
  bool seen = true;  ///< By the camera.
  bool shades = true;

  Eigen::Affine3d worldFromProp() const;
  double radius() const { return scale * std::hypot(shape->size.x(), shape->size.z()) / 2; }
};

struct Lamp {
  Vec3 toward;
  Vec3 light;           ///< Its irradiance in each channel.
  double angle = 0;     ///< That it spans, in radians.
  double distance = 0;  ///< From the set's middle; zero for one as far as the sun.
};

struct Set {
  Camera camera;
  Eigen::Isometry3d cameraFromWorld = Eigen::Isometry3d::Identity();
  Vec3 middle = Vec3::Zero();  ///< Of the objects.
  double unit = 1;             ///< Their usual size.
  bool primitives = false;
  std::vector<Prop> objects;
  std::vector<Prop> fittings;  ///< The floor, the wall, and whatever only throws a shade.
  std::optional<Plane> wall;
  std::optional<Plane> shadeBorder;  ///< Along the sun's rays, between light and shade.
  std::vector<Lamp> lamps;
  Vec3 sky = Vec3::Ones();
  std::optional<std::filesystem::path> hdri;  ///< In place of the sky and the lamps.
  double hdriTurn = 0;
  double aperture = 0;  ///< Its radius; zero for a pinhole.
  double focus = 1;

  /// These are in the camera's frame.
  Plane seen(const Plane& plane) const;
  Plane floor() const { return seen({Vec3::UnitY(), 0}); }
  Box boxOf(const Prop& prop) const;

  /// The point of the floor that lies at these shares of the frame's width and height.
  std::optional<Vec3> floorAt(double x, double y) const;
  /// Whether the object at `index` is clear of the others, the wall and the camera.
  bool fits(size_t index) const;
};

/// The user's files that sets are furnished from.
struct Stock {
  std::vector<std::filesystem::path> meshes, hdris;
};

/// Throws Error for a folder that holds none.
Stock stockOf(const DatasetSettings& settings);

Set anySet(const DatasetSettings& settings, const Stock& stock, Dice& dice, const Job& job);

}  // namespace restage::dataset
