#pragma once

#include <mutex>
#include <optional>

#include "imaging/draft/body.h"

namespace restage {

/// An object's own pixels on a sheet that follows its relief, over a body that shows once it is seen from
/// another side.
class PhotoLook : public Look {
 public:
  /// `cutout` covers `matte` with a margin.
  PhotoLook(std::shared_ptr<const Hull> hull, const Mask& matte, Pyramid cutout);

  Layer draw(const Placement& placement, const View& view, const Shading& shading) const override;
  std::span<const Vec3> extent() const override { return extent_; }

 private:
  void buildSheet(const Mask& matte);
  Layer drawSheet(const Pyramid::Level& cutout, const Placement& placement, const View& view,
                  const Shading& shading, float exactness, bool backed) const;
  const Body& body() const;

  std::shared_ptr<const Hull> hull_;
  Pyramid cutout_;
  bool clear_ = false;  ///< Whether it is see-through, so that a body would fill it in.
  Shell sheet_;
  std::vector<Vec3> calm_;
  std::vector<Vec3> normals_;
  std::vector<Vec3> extent_;
  mutable std::once_flag bodyMade_;
  mutable std::optional<Body> body_;
};

}  // namespace restage
