#pragma once

#include "imaging/insert/asset.h"
#include "imaging/shadow/proxy.h"

namespace restage {

/// A 3D model with matt surfaces, which shade each other.
class ModelLook : public Look {
 public:
  /// `model` fills `box`. `white` is the colour of white paper on open ground.
  ModelLook(std::shared_ptr<const TexturedMesh> model, const Camera& camera, const Box& box,
            const cv::Vec3f& white);

  Layer draw(const Placement& placement, const View& view, const Shading& shading) const override;
  std::span<const Vec3> extent() const override { return corners_; }
  const Proxy& proxy() const { return proxy_; }

 private:
  cv::Vec4f albedoAt(const Fragments& fragments, int y, int x, double samplesPerMetre) const;

  std::shared_ptr<const TexturedMesh> model_;
  Camera camera_;
  cv::Vec3f white_;
  std::array<Vec3, 8> corners_;
  Eigen::Matrix3f axes_;
  Shell shell_;
  Proxy proxy_;
};

}  // namespace restage
