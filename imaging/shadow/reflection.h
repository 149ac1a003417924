#pragma once

#include "imaging/shadow/ground.h"

namespace restage {

/// An object's mirror image in a glossy support, or the glow that it lends a duller one.
struct Reflection {
  float strength = 0;   ///< The share of the object's light that comes back; 0 where there is none.
  double blur = 0;      ///< As a share of the object's size in the picture.
  cv::Vec3f displaced;  ///< The light that the support would mirror without the object.

  /// The pixels that it can reach once `figure` is placed.
  cv::Rect2d reach(const Figure& figure, const Placement& placement) const;

  /// The light that it adds to the support, which may be negative, as `view` sees it.
  cv::Mat3f draw(const Figure& figure, const Placement& placement, const View& view) const;
};

/// `colour` with `light` added, of which only so much can be negative.
inline cv::Vec4f reflected(cv::Vec4f colour, const cv::Vec3f& light) {
  for (int c = 0; c < 3; ++c) colour[c] += std::max(light[c] * colour[3], -0.6F * std::abs(colour[c]));
  return colour;
}

/// Looks for the mirror image of `figure` in the part of its support that `shade`, the density of its shadow
/// over `shadeView`, leaves fairly lit.
Reflection findReflection(const Photo& photo, const Figure& figure, const Setting& setting,
                          const cv::Mat1f& shade, const View& shadeView);

}  // namespace restage
