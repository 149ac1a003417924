#pragma once

#include <Eigen/Geometry>

#include "scene/edit.h"

namespace restage {

/// The point of `space` at the pixel `around`, or at the nearest pixel within the frame.
Vec3 pivotOf(const Space& space, const cv::Point2d& around);

/// As much of `move` as keeps the camera above the floor, short of the pivot and the right way up.
CameraMove heldBack(const Space& space, const CameraMove& move);

/// Takes points from the frame of the photo's camera to that of the camera after `move`, held back. The lens
/// stays. Exactly the identity for a still camera.
Eigen::Isometry3d viewFromPhoto(const Space& space, const CameraMove& move);
/// The same about a `pivot` that is known better than the space's depth tells it.
Eigen::Isometry3d viewFromPhoto(const Space& space, const CameraMove& move, const Vec3& pivot);

/// As `pulled`, for a point `grabbed` and a `shift` in the frame and the pixels of a camera that has moved.
Pose pulledInView(const Camera& camera, const Solid& solid, const Pose& pose,
                  const Eigen::Isometry3d& viewFromPhoto, const Vec3& grabbed, const cv::Point2d& shift);

}  // namespace restage
