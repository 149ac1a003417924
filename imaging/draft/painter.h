#pragma once

#include "imaging/draft/cast.h"
#include "imaging/stage.h"

namespace restage {

/// The point of the backdrop that `pixel` shows.
Vec3 backdropAt(const StageParts& parts, const Camera& camera, const cv::Point2d& pixel, const Plane& ground);

/// Darkens `frame`, which shows `view`, by the shadow of `mover`, and adds its reflection.
void paintShadow(const StageParts& parts, const Cast& cast, const Mover& mover, const View& view,
                 Frame& frame);

/// Draws `mover` into `frame`, behind whatever hides it.
void paintFigure(const StageParts& parts, const Cast& cast, const Mover& mover, const View& view,
                 Frame& frame);

}  // namespace restage
