#pragma once

#include <optional>
#include <string>

#include "geometry/camera.h"

namespace restage {

/// What a metric depth model makes of a picture.
struct MetricDepth {
  cv::Mat1f depth;   ///< z in metres; 0 where there is no surface.
  double focal = 0;  ///< In the pixels of `depth`.
};

/// Finds the shift along z, and the lens unless `focal` gives it, with which the `valid` ones of `points`
/// project onto their own pixels. `scale` is their unit in metres. Nothing if no camera fits them.
std::optional<MetricDepth> depthOfPoints(const cv::Mat3f& points, const cv::Mat1b& valid, double scale,
                                         std::optional<double> focal);

/// How `measured` departs from a room whose `camera` is known and whose `floor` fills most of the picture's
/// lower half; empty if it is near enough.
std::string faultOf(const MetricDepth& measured, const Camera& camera, const Plane& floor);

}  // namespace restage
