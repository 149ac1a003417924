#include "geometry/solid.h"

#include "core/interpolate.h"
#include "geometry/robust.h"
#include "geometry/solid/body.h"
#include "geometry/solid/box.h"

namespace restage {

std::array<Vec3, 8> Box::corners() const {
  std::array<Vec3, 8> all;
  for (int i = 0; i < 8; ++i)
    all[i] = center + axes * size.cwiseProduct(Vec3(i & 1, i >> 1 & 1, i >> 2) - Vec3::Constant(0.5));
  return all;
}

namespace {

using namespace fitting;

/// Gives `body` the flat faces of the cuboid that its outline shows, as far as it shows one.
Body faceted(Body body, const Closeup& closeup) {
  const Cuboid cuboid = fitCuboid(closeup, body.box);
  const double likeness = cuboid.likeness;
  if (likeness == 0) return body;
  // The faces run on past the outline. Levelled off at its samples, they would turn into a wavy edge.
  const cv::Mat1f faces =
      blurred(interpolated(inverseDepthOf(cuboid.box, closeup.camera), spread(closeup.mask, 5)), 0.7);
  return {body.inverse + (faces - body.inverse) * likeness, likeness > 0.5 ? cuboid.box : body.box};
}

/// Moves `body` along its lines of sight onto the floor that the artist has placed `raise` above the one in
/// the depth, unless it is clearly above both.
void carry(Body& body, std::optional<Plane>& support, const Plane& floor, double raise) {
  const double drop = -floor.normal.dot(body.box.foot());
  const double slack = support ? 0.05 * floor.distance : 0.5 * body.box.size.y();
  if (drop <= 0 || drop + slack < floor.distance + std::min(raise, 0.0)) return;
  body = body.scaled(floor.distance / drop);
  support = floor;
}

/// The inverse depth of `body` moved into the artist's `box`: onto its bottom face if that leaves it about
/// there.
cv::Mat1f within(const Box& box, const Body& body, const Closeup& closeup) {
  const Vec3 up = box.axes.col(1);
  const double centred = box.center.z() / body.box.center.z(),
               slack = 0.25 * box.size.norm() / body.box.center.z();
  const double standing = up.dot(box.foot()) / up.dot(body.box.foot());
  const double scale = std::abs(standing - centred) < std::min(slack, centred / 2) ? standing : centred;
  return confined(body.inverse / scale, box, closeup);
}

}  // namespace

Solid fitSolid(const Space& space, const Mask& matte, const std::optional<Box>& given) {
  Space seen = space;
  if (space.raise) seen.floor->distance += *space.raise;
  const Closeup closeup = closeupOf(seen, matte);
  // An assumed space has the floor or the wall where the object is, which says nothing of its shape.
  const cv::Mat1f own = space.measured ? ownInverseDepth(closeup)
                                       : cv::Mat1f(closeup.mask.size(), closeup.inverse(closeup.lowest));
  const Footing footing = findFooting(seen, closeup, own);
  Body body = bodyOf(closeup, own, footing);
  if (footing.touchesInView) body = faceted(body, closeup);
  std::optional<Plane> support = footing.support;
  if (space.raise) carry(body, support, *space.floor, *space.raise);
  if (!given) return {support, body.box, closeup.bounds, 1 / body.inverse};

  const Plane base{given->axes.col(1), -given->axes.col(1).dot(given->foot())};
  return {base.distance > 0 ? std::optional(base) : std::nullopt, *given, closeup.bounds,
          1 / within(*given, body, closeup)};
}

}  // namespace restage
