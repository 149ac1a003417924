#pragma once

#include <optional>

#include "core/job.h"
#include "geometry/camera.h"

namespace restage {

/// The longer side, at most, of the pictures that analysis works on.
inline constexpr int analysisSide = 768;

/// What is known of the place that a photo shows.
struct Space {
  Camera camera;               ///< For the full-size photo.
  std::optional<Plane> floor;  ///< The largest supporting surface.
  cv::Mat1f depth;        ///< z over the whole frame at fitted(camera.size, analysisSide); finite, positive.
  bool measured = false;  ///< False where `depth` is only that of an assumed floor and wall.
  Vec3 up = -Vec3::UnitY();  ///< Against gravity. Where there is a floor, its normal counts instead.

  /// Set once the artist has placed the floor: how far above the surface in `depth` it lies.
  std::optional<double> raise;

  bool metric = false;  ///< Whether `depth` is a metric model's, which sees shapes far better.

  Vec3 level() const { return floor ? floor->normal : up; }
  Camera depthCamera() const { return camera.resizedTo(depth.size()); }
};

/// What a space is solved from.
struct SpaceClues {
  cv::Size size;                ///< Of the full-size photo.
  cv::Mat3b picture;            ///< The whole frame in sRGB, at any size.
  cv::Mat1f disparity;          ///< a/z + b over the whole frame, at any size; empty without a depth model.
  std::optional<double> focal;  ///< In full-size pixels, where the file records the lens.
  /// A metric model's z in metres over the whole frame, at any size; 0 where it has none, as in the sky. It
  /// counts in place of `disparity`.
  cv::Mat1f depth;
  std::optional<double> depthFocal;  ///< In full-size pixels: the lens that `depth` goes with.
};

/// Solves the lens, the horizon and the depth's shift. Without a disparity it assumes a floor.
Space solveSpace(const SpaceClues& clues, const Job& job = {});

}  // namespace restage
