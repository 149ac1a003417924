#pragma once

#include "imaging/draft/figure.h"

namespace restage {

struct Setting;

/// Where a hard light reaches an object's support, and where something large keeps it off.
struct Daylight {
  View view;
  cv::Mat1f shade;  ///< From 0 in the sun to 1 in shade. Empty where the photo shows no such border.
  cv::Vec3f
      strength;       ///< The logarithm of how many times as bright as in the shade the ground is in the sun.
  bool soft = false;  ///< Whether its border is. A sharp one may be that of a dark mat.

  /// From 0 to 1 for the whole of `figure`, going by the ground under it.
  float shadeOn(const Figure& figure, const Placement& placement) const;
  /// As `strength`, for the side of a thing at `point` that the camera sees.
  cv::Vec3f strengthOn(const Vec3& point, const Vec3& towardSun, const Vec3& up) const;
};

/// Looks for two broad levels of light on the ground, with the same hue and texture in both.
Daylight findDaylight(const Photo& photo, const Figure& figure, const Setting& setting);

}  // namespace restage
