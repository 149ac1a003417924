#pragma once

#include "core/job.h"
#include "core/raster.h"
#include "geometry/surfaces.h"

namespace restage {

/// A window of a photo with a hole in it. The masks have the image's size, and hold 0 or 255.
struct FillTask {
  LinearImage image;
  cv::Mat1b hole;  ///< What to replace.
  /// The part of the hole that was only in shadow. `image` still shows the right pattern there, but at a
  /// brightness and tint that cannot be trusted, and with remains of the shadow's edge.
  cv::Mat1b hinted;
  cv::Mat1b forbidden;  ///< Never copied from and never matched in brightness: other objects, their shadows.
  cv::Mat1b labels;     ///< As in Surfaces, at the image's size, the hole included.
  std::vector<Plane> planes;
  Camera camera;  ///< For the pixels of `image`.
};

/// The image with its hole filled from its own patches, plane by plane. Other pixels keep their values.
/// The same task always gives the same result.
LinearImage fillHole(const FillTask& task, const Job& job = {});

}  // namespace restage
