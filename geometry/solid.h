#pragma once

#include <array>
#include <optional>

#include "core/raster.h"
#include "geometry/space.h"

namespace restage {

/// An upright box. The columns of `axes` are its width (roughly rightward), its height (up) and
/// its depth (width x height, roughly toward the camera).
struct Box {
  Vec3 center = Vec3::UnitZ();
  Vec3 size = Vec3::Ones();
  Eigen::Matrix3d axes = Eigen::Matrix3d::Identity();

  /// The centre of the bottom face.
  Vec3 foot() const { return center - axes.col(1) * (size.y() / 2); }
  std::array<Vec3, 8> corners() const;

  bool operator==(const Box&) const = default;
};

/// An object's place and shape in its space.
struct Solid {
  std::optional<Plane> support;  ///< What it stands on; nothing if it hangs or floats.
  Box box;                       ///< Round the whole of it, hidden back included; on `support` if any.
  cv::Rect bounds;               ///< What `relief` covers, in the full-size photo; it may leave the frame.
  /// z of its visible surface, at most 256 samples a side. It is smooth, continues past the outline to fill
  /// `bounds`, and meets `support` where the object touches it.
  cv::Mat1f relief;
};

/// Fits the object that the non-empty `matte` covers. Where the artist has `given` a box, the object stands
/// on that box's bottom face and lies within it.
Solid fitSolid(const Space& space, const Mask& matte, const std::optional<Box>& given = std::nullopt);

}  // namespace restage
