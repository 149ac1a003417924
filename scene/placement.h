#pragma once

#include <Eigen/Geometry>

#include "scene/edit.h"

namespace restage {

/// What a pose does to an object's points.
struct Placement {
  Vec3 from;  ///< Its foot in the photo.
  Vec3 to;    ///< Its foot at the pose.
  double scale = 1;
  Eigen::Matrix3d shape = Eigen::Matrix3d::Identity();  ///< Turn, tilt, roll and stretch, about the foot.

  Vec3 apply(const Vec3& point) const { return to + scale * (shape * (point - from)); }
  Vec3 undo(const Vec3& point) const { return from + shape.inverse() * (point - to) / scale; }
  Box apply(const Box& box) const;
  /// How many times larger it looks.
  double magnification() const { return scale * from.z() / to.z(); }
  /// The same for a camera that has moved.
  Placement seenFrom(const Eigen::Isometry3d& viewFromPhoto) const {
    return {from, viewFromPhoto * to, scale, viewFromPhoto.linear() * shape};
  }
};

/// Slides `solid` along its support, or parallel to the picture if it has none. A pose that would take it to
/// the horizon or into the camera is held back.
Placement place(const Camera& camera, const Solid& solid, const Pose& pose);

/// `pose`, changed so that the object looks `size` times as large as in the photo, and lies `depth` metres
/// farther off. Where one is not given, it follows from perspective and from the support.
Pose dictated(const Camera& camera, const Solid& solid, Pose pose, std::optional<double> size,
              std::optional<double> depth);

/// The pose that follows from `pose` when the object's point `grabbed`, as placed, is pulled by `shift`
/// pixels.
Pose pulled(const Camera& camera, const Solid& solid, const Pose& pose, const Vec3& grabbed,
            const cv::Point2d& shift);

}  // namespace restage
