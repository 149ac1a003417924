#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/raster.h"

namespace restage {

/// Where an object goes, relative to where the photo shows it.
struct Pose {
  cv::Point2d by;    ///< How far the centre of its box's bottom face moves along its support, in pixels.
  double scale = 1;  ///< Of its real size, about that centre. Perspective comes on top.

  bool operator==(const Pose&) const = default;
};

/// An object of the photo, or a copy of one.
struct Item {
  int id = 0;
  std::shared_ptr<const Mask>
      matte;  ///< Never empty. Copies share their original's; caches go by its address.
  Pose pose;
  bool copy = false;  ///< A copy leaves the original where it is.
  bool removed = false;
  /// Overrides depth: an item covers all that has a lower order. The rest of the photo has order 0.
  int order = 0;

  /// Whether the photo already shows it as it should be.
  bool atHome() const { return !copy && !removed && pose == Pose{}; }
  bool operator==(const Item&) const = default;
};

/// One stroke of a round brush.
struct Stroke {
  std::vector<cv::Point2d> points;
  double radius = 1;
  bool erases = false;

  bool operator==(const Stroke&) const = default;
};

/// All that the artist has asked for. Every render starts from the original photo and this.
struct Edit {
  std::vector<Item> items;
  /// Painted over the edit region, in order. An erasing stroke keeps the original's pixels. Any other
  /// lets them change again, and where it touches what an object left behind, is filled with its hole.
  std::vector<Stroke> regionStrokes;

  bool operator==(const Edit&) const = default;
};

}  // namespace restage
