#pragma once

#include <vector>

#include "imaging/shadow/ground.h"

namespace restage {

/// A distant, round light.
struct Light {
  Vec3f toward = Vec3f::UnitY();
  float spread = 0;  ///< Its angular standard deviation, in radians; `ambient` for the whole sky.
  float share = 0;   ///< Of all the light on open ground.

  static constexpr float ambient = 2;
};

/// The few lights under which `proxy` best explains the darkening of `ground`, whose normal is `up`.
std::vector<Light> fitLights(const Proxy& proxy, const std::vector<Proxy>& rivals, const Ground& ground,
                             const Vec3f& up, const Job& job);

/// The share of the light that `proxy` keeps from each of `points`, which are as in Ground.
cv::Mat1f renderShade(const Proxy& proxy, const std::vector<Light>& lights, const Vec3f& up,
                      const cv::Mat3f& points, const Job& job);

}  // namespace restage
