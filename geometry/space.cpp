#include "geometry/space.h"

#include <cmath>

#include "core/raster.h"
#include "geometry/robust.h"
#include "geometry/space/depth.h"
#include "geometry/space/evidence.h"
#include "geometry/space/grain.h"
#include "geometry/space/metric.h"

namespace restage {
namespace {

using namespace fitting;

/// In metres. A photo has no scale, so these set it.
constexpr double cameraHeight = 1.4, usualDepth = 3, assumedWallDepth = 20;
/// By how much the clues must fit better without the ground for it to be taken for something else.
constexpr double groundBenefit = 6;
/// Lenses outside this range, in diagonals, are taken for faulty metadata.
constexpr double widestLens = 0.1, longestLens = 50;

ViewClues withoutGround(const ViewClues& clues) {
  std::vector<Facet> facets = clues.layout.others;
  std::ranges::copy(clues.layout.ground->facets, std::back_inserter(facets));
  return {clues.frame, clues.segments, {std::nullopt, facets}, clues.focal, clues.measured};
}

/// Fits the view, and drops the ground from `clues` if the picture shows that it is no floor. A depth model
/// makes almost any surface that fills the frame recede, even one seen face on.
View solveView(ViewClues& clues, const cv::Mat3b& picture, const Job& job) {
  if (!clues.layout.ground) return fitView(clues, job).view;
  const double share = clues.layout.ground->share;
  const std::vector<Swatch> swatches = swatchesOf(picture, clues.layout.ground->mask);
  std::ranges::copy(streaksIn(swatches, clues.segments), std::back_inserter(clues.segments));
  const Grain grain = readGrain(swatches, clues.frame, job);
  clues.hint = grain.hint;
  const ViewFit fit = fitView(clues, job);
  const bool faceOn = fit.view.pitch > steepestFloor || (clues.layout.ground->fillsFrame() &&
                                                         (grain.faceOn || edgesLookFaceOn(clues, fit.view)));
  if (!faceOn && share > 0.25) return withRealLens(clues, fit, job);
  const ViewFit other = fitView(withoutGround(clues), job);
  if (!faceOn && other.score < fit.score + groundBenefit + 60 * share) return withRealLens(clues, fit, job);
  clues = withoutGround(clues);
  return other.view;
}

cv::Mat1f assumedInverseDepth(const Space& space) {
  const Plane wall{levelAxes(space.up).col(2), assumedWallDepth};
  return cv::max(inverseDepthOf(*space.floor, space.depthCamera()),
                 inverseDepthOf(wall, space.depthCamera()));
}

/// What is left of `disparity` without its shift. Noise does not carry it past infinity.
cv::Mat1f unshifted(const cv::Mat1f& disparity, double shift) {
  return cv::max(disparity - shift, 1e-3);
}

cv::Mat1f inverseDepthOverFloor(const Space& space, const cv::Mat1f& disparity, const Ground& ground,
                                const View& view) {
  const cv::Mat1f floor = inverseDepthOf(*space.floor, space.depthCamera());
  const double scale =
      view.up().head<2>().norm() / (cameraHeight * view.focal * ground.plane.head<2>().norm());
  return flattened(unshifted(disparity, shiftFor(ground, view)) * scale, floor, ground.mask);
}

}  // namespace

Space solveSpace(const SpaceClues& clues, const Job& job) {
  const double diagonal = std::hypot(clues.size.width, clues.size.height);
  const auto plausible = [&](const std::optional<double>& focal) {
    return focal > widestLens * diagonal && focal < longestLens * diagonal;
  };
  if (const auto focal = plausible(clues.focal) ? clues.focal : clues.depthFocal; plausible(focal))
    if (auto space = metricSpace(Camera::centred(clues.size, *focal), clues.depth)) return *space;

  const cv::Size size = fitted(clues.size, analysisSide);
  const cv::Mat3b picture =
      clues.picture.empty() ? cv::Mat3b(size, cv::Vec3b()) : cv::Mat3b(resized(clues.picture, size));
  const cv::Mat1f disparity = normalised(clues.disparity, size);
  ViewClues seen{size, findSegments(picture), readLayout(disparity), std::nullopt};
  if (plausible(clues.focal)) seen.focal = *clues.focal / diagonal;
  seen.measured = !disparity.empty();
  const View view = solveView(seen, picture, job);

  Space space{Camera::centred(clues.size, view.focal * diagonal), std::nullopt, cv::Mat1f(size),
              seen.measured, view.up()};
  space.camera.centre += view.centre * diagonal;
  if (seen.layout.ground || !space.measured) space.floor = Plane{space.up, cameraHeight};
  cv::Mat1f inverse;
  if (!space.measured) {
    inverse = assumedInverseDepth(space);
  } else if (space.floor) {
    inverse = inverseDepthOverFloor(space, sharpened(disparity, picture), *seen.layout.ground, view);
  } else {
    inverse = unshifted(sharpened(disparity, picture), usualShift);
    inverse /= cv::mean(inverse)[0] * usualDepth;
  }
  space.depth = depthOf(inverse);
  return space;
}

}  // namespace restage
