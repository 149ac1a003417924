#pragma once

#include <vector>

#include "imaging/shadow/ground.h"

namespace restage {

struct FittedLights {
  Lighting lighting;
  double clarity = 0;  ///< The share of the ground's variation that they explain.
};

/// The few lights under which `proxy` best explains the darkening of `ground`, whose normal is `up`.
FittedLights fitLights(const Proxy& proxy, const std::vector<Proxy>& rivals, const Ground& ground,
                       const Vec3f& up, const Job& job);

/// At most `most` directions that each carry an equal part of `light`.
std::vector<Vec3f> directionsOf(const Light& light, const Vec3f& up, int most = 160);

/// The density of the shadow of `proxy` at each of `points`, which are as in Ground.
cv::Mat1f renderDensity(const Proxy& proxy, const Lighting& lighting, const cv::Mat3f& points, const Job& job,
                        int mostPerLight = 160);

}  // namespace restage
