#pragma once

#include "document/preview.h"
#include "viewport/scene/sketch.h"

namespace restage {

/// What the current object stands on, or else the floor; nothing if there is neither.
std::optional<Plane> groundOf(const Composition& composition, const Preview& preview);

/// The side of a tile of `ground` in metres: a round number.
double tileOf(const Plane& ground);

/// A point of `ground` in the lower middle of the photo; nothing if the photo shows none there.
std::optional<Vec3> middleOf(const Camera& camera, const Plane& ground);

/// `ground` as a checkerboard that the photo's things hide.
Sketch::Floor floorOf(const Plane& ground, const std::shared_ptr<const Space>& space,
                      std::span<const Box> boxes = {});

/// The floor and the boxes, from the preview's eye. Where the picture cannot be drawn from there, also the
/// boxes' names and the photo's camera.
Sketch sceneOf(const Composition& composition, const Preview& preview);

/// A circle, closed, that starts at `centre + arm` and goes counter-clockwise about the unit vector `axis`.
std::vector<Vec3> circleOf(const Vec3& centre, const Vec3& axis, const Vec3& arm);

/// In the unit that suits it.
QString lengthText(double metres);

}  // namespace restage
