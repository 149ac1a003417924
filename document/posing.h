#pragma once

#include "document/preview.h"

/// Poses worked out from places in the scene. Each is held back as `place` holds it back.
namespace restage {

/// `pose` after its foot has slid by `offset` metres, less any part that leaves the support.
Pose slid(const Camera& camera, const Solid& solid, Pose pose, const Vec3& offset);

/// `pose`, slid and lifted so that its foot is at `point`.
Pose standingAt(const Camera& camera, const Solid& solid, Pose pose, const Vec3& point);

/// By how many metres `box` slides when its point `grabbed` is pulled by `shift` pixels of the eye's picture.
/// One that is not `standing` slides parallel to the picture.
Vec3 pullOf(const Eye& eye, const Box& box, bool standing, const Vec3& grabbed, const cv::Point2d& shift);

/// From -180 to 180.
double wrappedDegrees(double degrees);

/// The centre of the top face.
Vec3 topOf(const Box& box);

/// Whether `point` is over or under the top face of `box`.
bool overTop(const Box& box, const Vec3& point);

/// `after`, in which whatever stands on another object has gone along with it since `before`. What has been
/// slid off that object, or has lost it, comes down.
Composition withRiders(const Composition& before, Composition after, const Preview& preview);

}  // namespace restage
