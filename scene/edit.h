#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/raster.h"
#include "geometry/solid.h"
#include "scene/treatment.h"

namespace restage {

/// Where an object goes, relative to where the photo shows it.
struct Pose {
  cv::Point2d by;    ///< How far the centre of its box's bottom face moves along its support, in pixels.
  double scale = 1;  ///< Of its real size, about that centre. Perspective comes on top.

  double turn = 0;   ///< Degrees, counter-clockwise seen from above.
  double lift = 0;   ///< Metres above its support. Whatever it comes to rest on takes its shadow.
  double depth = 0;  ///< Metres farther off along the line of sight, after sliding.
  double tilt = 0;   ///< Degrees about its box's width axis; positive tips its top toward its front.
  double roll = 0;   ///< Degrees about its box's depth axis, counter-clockwise seen from its front.
  Vec3 stretch = Vec3::Ones();  ///< Along its box's axes, on top of `scale`.

  /// Whether it does more than move and scale.
  bool reshapes() const { return turn != 0 || tilt != 0 || roll != 0 || stretch != Vec3::Ones(); }
  bool operator==(const Pose&) const = default;
};

/// The pixels and shape of something that the photo does not show; see imaging/insert.h.
struct Insert;

/// An object of the photo, or a copy of one.
struct Item {
  int id = 0;
  /// Never empty. Copies share their original's; caches go by its address.
  std::shared_ptr<const Mask> matte;
  Pose pose;
  bool copy = false;  ///< A copy leaves the original where it is.
  bool removed = false;
  /// Overrides depth: an item covers all that has a lower order. The rest of the photo has order 0.
  int order = 0;
  /// The artist's own box round it as the photo shows it, in place of the fitted one. Copies have the same.
  std::optional<Box> box;
  /// Which face is its red front: quarter turns, counter-clockwise from the box's depth axis. It moves
  /// nothing.
  int front = 0;
  /// Set for something added. Such an item is a `copy`, and its matte is its outline where it was first put.
  std::shared_ptr<const Insert> insert;
  Treatment treatment;

  /// Whether the photo already shows it as it should be.
  bool atHome() const { return !copy && !removed && pose == Pose{} && !treatment.shows(); }
  bool operator==(const Item&) const = default;
};

/// One stroke of a round brush.
struct Stroke {
  std::vector<cv::Point2d> points;
  double radius = 1;
  bool erases = false;

  bool operator==(const Stroke&) const = default;
};

/// A stroke that copies another part of the picture, in the perspective of the plane at `anchor`.
struct Cloning {
  Stroke stroke;
  cv::Point2d anchor;  ///< The pixel that takes its colour from `source`.
  cv::Point2d source;
  bool heals = false;  ///< Whether the copy takes on the light of its surroundings.

  bool operator==(const Cloning&) const = default;
};

/// The same scene without its objects; see imaging/clean_plate.h.
struct CleanPlate;

/// What the artist has said about the ground that objects leave behind.
struct Repairs {
  std::vector<Stroke> shadow;   ///< Over an old shadow. An erasing one is over what is none.
  std::vector<Stroke> sources;  ///< Holes near them are filled from these alone.
  std::vector<Stroke> barred;   ///< No hole is filled from these.
  std::vector<Cloning> clonings;
  std::shared_ptr<const CleanPlate> plate;

  bool operator==(const Repairs&) const = default;
};

/// Where the camera goes. It turns rigidly about a pivot, which keeps its pixel, and then shifts.
struct CameraMove {
  cv::Point2d around;  ///< The pixel of the photo whose surface point is the pivot.
  double yaw = 0;      ///< Degrees about the floor's normal; positive takes the camera to its right.
  double pitch = 0;    ///< Degrees; positive raises the camera.
  double dolly = 0;    ///< The share of the way to the pivot that it advances; below 1.
  cv::Point2d pan;     ///< How far the pivot then moves in the picture, in pixels.

  bool still() const { return yaw == 0 && pitch == 0 && dolly == 0 && pan == cv::Point2d(); }
  bool operator==(const CameraMove&) const = default;
};

/// What a diffusion engine has drawn over the draft; see imaging/finish.h.
struct Finish;
using Finishes = std::vector<std::shared_ptr<const Finish>>;

/// All that the artist has asked for. Every render starts from the original photo and this.
struct Edit {
  std::vector<Item> items;
  /// Painted over the edit region, in order. An erasing stroke keeps the original's pixels. Any other
  /// lets them change again, and where it touches what an object left behind, is filled with its hole.
  std::vector<Stroke> regionStrokes;
  CameraMove camera;
  /// Each counts for as long as its part of the edit stays as it was.
  Finishes finishes;
  Repairs repairs;

  /// Whether it has nothing for a stage to take apart or draw.
  bool idle() const { return items.empty() && camera.still() && repairs.clonings.empty(); }
  bool operator==(const Edit&) const = default;
};

}  // namespace restage
