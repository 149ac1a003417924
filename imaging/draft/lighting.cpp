#include "imaging/draft/lighting.h"

#include <algorithm>

namespace restage {

float Light::on(const Vec3f& normal, const Vec3f& up) const {
  if (spread == ambient) return share * (1 + normal.dot(up)) / 2;
  // A wide light reaches round the terminator.
  const auto wrapped = [&](float cosine) {
    return (cosine + Eigen::Vector2f(cosine, spread + 0.1F).norm()) / 2;
  };
  constexpr float lowest = 0.35F;
  return share * wrapped(normal.dot(toward)) / wrapped(std::max(lowest, up.dot(toward)));
}

float Lighting::unshaded(const Vec3f& normal) const {
  constexpr float groundAlbedo = 0.3F;
  float directed = 0;
  for (const Light& light : lights) directed += light.share;
  return 1 - directed + directed * groundAlbedo * (1 - normal.dot(up)) / 2;
}

float Lighting::on(const Vec3f& normal) const {
  float sum = unshaded(normal);
  for (const Light& light : lights) sum += light.on(normal, up);
  return sum;
}

float Shading::gain(const Vec3& seen, const Vec3& own) const {
  if (!foreign && seen == own && turn == Eigen::Matrix3d::Identity()) return 1;
  // Neither the normals nor the lights are exact, and too little relighting shows less than too much.
  constexpr float caution = 0.25F;
  constexpr float usual = 0.8F;
  const float wanted = lighting.on(turned(own)) + caution;
  const float ratio =
      foreign ? std::sqrt(wanted / (usual + caution)) : wanted / (lighting.on(seen.cast<float>()) + caution);
  return std::clamp(ratio, 0.4F, 2.0F);
}

}  // namespace restage
