#include "geometry/solid.h"

#include "core/interpolate.h"
#include "geometry/robust.h"
#include "geometry/solid/box.h"

namespace restage {

std::array<Vec3, 8> Box::corners() const {
  std::array<Vec3, 8> all;
  for (int i = 0; i < 8; ++i)
    all[i] = center + axes * size.cwiseProduct(Vec3(i & 1, i >> 1 & 1, i >> 2) - Vec3::Constant(0.5));
  return all;
}

namespace {

Solid fitted(const Space& space, const Closeup& closeup) {
  // An assumed space has the floor or the wall where the object is, which says nothing of its shape.
  const cv::Mat1f own = space.measured ? ownInverseDepth(closeup)
                                       : cv::Mat1f(uprightCard(closeup) * closeup.inverse(closeup.lowest));
  const Footing footing = findFooting(space, closeup, own);
  Relief relief = shapeRelief(closeup, own, footing);
  Box box = boxAround(closeup, relief, footing.support);

  const Cuboid cuboid = footing.touchesInView ? fitCuboid(closeup, box) : Cuboid{};
  if (cuboid.likeness > 0) {
    const cv::Mat1f faces =
        blurred(interpolated(inverseDepthOf(cuboid.box, closeup.camera), closeup.mask), 0.7);
    relief.inverse += (faces - relief.inverse) * cuboid.likeness;
    relief.thickness *= 1 - cuboid.likeness;
    box = cuboid.likeness > 0.5 ? cuboid.box : boxAround(closeup, relief, footing.support);
  }
  return {footing.support, box, closeup.bounds, 1 / relief.inverse};
}

/// Moves `solid` along its lines of sight onto the floor that the artist has placed `raise` above the one in
/// the depth, unless it is clearly above both.
Solid carried(const Solid& solid, const Plane& floor, double raise) {
  const double drop = -floor.normal.dot(solid.box.foot());
  const double slack = solid.support ? 0.05 * floor.distance : 0.5 * solid.box.size.y();
  if (drop <= 0 || drop + slack < floor.distance + std::min(raise, 0.0)) return solid;
  const double scale = floor.distance / drop;
  return {floor,
          {solid.box.center * scale, solid.box.size * scale, solid.box.axes},
          solid.bounds,
          solid.relief * scale};
}

}  // namespace

Solid fitSolid(const Space& space, const Mask& matte, const std::optional<Box>& given) {
  const Closeup closeup = closeupOf(space, matte);
  if (given) {
    const Plane base{given->axes.col(1), -given->axes.col(1).dot(given->foot())};
    return {base.distance > 0 ? std::optional(base) : std::nullopt, *given, closeup.bounds,
            1 / inverseDepthOf(*given, closeup.camera)};
  }
  if (!space.raise) return fitted(space, closeup);
  Space seen = space;
  seen.floor->distance += *space.raise;
  return carried(fitted(seen, closeup), *space.floor, *space.raise);
}

}  // namespace restage
