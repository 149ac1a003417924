#include "geometry/space.h"

#include <cmath>

#include "core/raster.h"
#include "geometry/robust.h"
#include "geometry/space/depth.h"
#include "geometry/space/evidence.h"

namespace restage {
namespace {

/// In metres. A photo has no scale, so these set it.
constexpr double cameraHeight = 1.4, usualDepth = 3, assumedWallDepth = 20, farthest = 500;
/// By how much the clues must fit better without the ground for it to be taken for something else.
constexpr double groundBenefit = 6;
/// Lenses outside this range, in diagonals, are taken for faulty metadata.
constexpr double widestLens = 0.1, longestLens = 50;

/// `disparity` at `size`, scaled to run from about 0 to about 1; empty if it is flat or not finite.
cv::Mat1f normalised(const cv::Mat1f& disparity, const cv::Size& size) {
  if (disparity.empty() || !cv::checkRange(disparity)) return {};
  const std::vector<float> values = valuesOf(disparity);
  const double low = quantile(values, 0.01), high = quantile(values, 0.99);
  if (high <= low) return cv::Mat1f(size, 0.5f);
  return (resized(disparity, size) - low) / (high - low);
}

/// Fits the view, and drops the ground from `clues` if the edges show that it cannot be level.
View solveView(ViewClues& clues, const Job& job) {
  const ViewFit fit = fitView(clues, job);
  if (!clues.layout.ground || clues.layout.ground->share > 0.25) return fit.view;
  ViewClues groundless = clues;
  std::ranges::copy(clues.layout.ground->facets, std::back_inserter(groundless.layout.others));
  groundless.layout.ground.reset();
  const ViewFit other = fitView(groundless, job);
  if (other.score < fit.score + groundBenefit + 60 * clues.layout.ground->share) return fit.view;
  clues = groundless;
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
  const cv::Size size = fitted(clues.size, analysisSide);
  const double diagonal = std::hypot(clues.size.width, clues.size.height);
  const cv::Mat3b picture =
      clues.picture.empty() ? cv::Mat3b(size, cv::Vec3b()) : cv::Mat3b(resized(clues.picture, size));
  const cv::Mat1f disparity = normalised(clues.disparity, size);
  ViewClues seen{size, findSegments(picture), readLayout(disparity), std::nullopt};
  if (clues.focal > widestLens * diagonal && clues.focal < longestLens * diagonal)
    seen.focal = *clues.focal / diagonal;
  seen.measured = !disparity.empty();
  const View view = solveView(seen, job);

  Space space{Camera::centred(clues.size, view.focal * diagonal), std::nullopt, cv::Mat1f(size),
              seen.measured, view.up()};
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
  space.depth = 1 / cv::max(inverse, 1 / farthest);
  return space;
}

}  // namespace restage
