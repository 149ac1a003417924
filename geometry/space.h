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

  Camera depthCamera() const { return camera.resizedTo(depth.size()); }
};

/// What a space is solved from.
struct SpaceClues {
  cv::Size size;                ///< Of the full-size photo.
  cv::Mat3b picture;            ///< The whole frame in sRGB, at any size.
  cv::Mat1f disparity;          ///< a/z + b over the whole frame, at any size; empty without a depth model.
  std::optional<double> focal;  ///< In full-size pixels, where the file records the lens.
};

/// Solves the lens, the horizon and the depth's shift. Without a disparity it assumes a floor.
Space solveSpace(const SpaceClues& clues, const Job& job = {});

}  // namespace restage
