#include "imaging/matte/band.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "geometry/robust.h"
#include "imaging/matte/laplacian.h"

namespace restage {
namespace {

constexpr float edgeDoubt = 0.3F;    // of the expected coverage, at its edge
constexpr float leastDoubt = 0.06F;  // of the coverage that colours give
constexpr float shading = 0.15F;     // by how much a surface's brightness changes toward an edge
constexpr float trust = 0.08F;       // in a pixel's own evidence, against its windows'
constexpr float bandWidth = 1.5F;    // to either side, in slacks
constexpr float haze = 0.04F, unsureHaze = 0.13F;  // coverage this near to 0 or 1 is rounded off
constexpr double textureReach = 4;                 // in pixels

/// The colours of the object or of its background, continued under the edge.
struct Side {
  cv::Mat3f colours;
  cv::Mat3f variances;    ///< Of the texture round those colours: rr, gg, bb.
  cv::Mat3f covariances;  ///< rg, gb, br.

  cv::Matx33d doubtAt(const cv::Point& pixel) const {
    const cv::Vec3f own = variances(pixel), cross = covariances(pixel);
    const cv::Vec3d shade = colours(pixel) * shading;
    return cv::Matx33d(own[0], cross[0], cross[2], cross[0], own[1], cross[1], cross[2], cross[1], own[2]) +
           shade * shade.t();
  }
};

Side sideOf(const cv::Mat3f& colours, const cv::Mat1b& known) {
  cv::Mat3f texture;
  cv::subtract(colours, blurredWithin(colours, known, textureReach / 2), texture);
  cv::Mat3f turned(texture.size());
  cv::mixChannels(texture, turned, {0, 2, 1, 0, 2, 1});
  cv::Mat3f squares;
  cv::Mat3f products;
  cv::multiply(texture, texture, squares);
  cv::multiply(texture, turned, products);
  return {interpolated(colours, known), blurredWithin(squares, known, textureReach),
          blurredWithin(products, known, textureReach)};
}

/// A value and the inverse of its variance.
struct Evidence {
  double value = 0;
  double weight = 0;
};

/// The share of `front` in `colour`, by least squares that discount the ways in which both sides vary.
Evidence mixtureAt(const cv::Vec3d& colour, const Side& front, const Side& back, const cv::Point& pixel,
                   double expected) {
  const cv::Vec3d contrast = front.colours(pixel) - back.colours(pixel);
  const cv::Vec3d offset = colour - cv::Vec3d(back.colours(pixel));
  const double grain = 0.002 + 0.015 * cv::norm(colour);
  const double share = std::clamp(expected, 0.25, 0.75);
  const cv::Matx33d precision =
      (front.doubtAt(pixel) * share + back.doubtAt(pixel) * (1 - share) + cv::Matx33d::eye() * squared(grain))
          .inv();
  const double separation = contrast.dot(precision * contrast) + 1e-6;
  const double value = std::clamp(offset.dot(precision * contrast) / separation, 0., 1.);
  const cv::Vec3d rest = offset - value * contrast;
  // A colour that is neither side's, nor between them, says little.
  const double variance = (1 + rest.dot(precision * rest) / 2) / separation;
  return {value, 1 / (variance + squared(leastDoubt))};
}

/// The pixels that are certainly in the region with these distances from its edge: those past `margin`, and
/// along the middle of a part that is too thin to have any.
cv::Mat1b coreOf(const cv::Mat1f& within, double margin) {
  cv::Mat1f deepest;
  cv::dilate(within, deepest, cv::Mat1b::ones(5, 5));
  return (within > margin) | ((within > 0) & (within >= deepest - 0.3));
}

cv::Mat1f distanceWithin(const cv::Mat1b& region) {
  cv::Mat1f distance;
  cv::distanceTransform(region, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return cv::min(distance, 2 * bandReach);
}

}  // namespace

cv::Mat1f solveBand(const LinearImage& image, const cv::Mat1f& expected, double slack) {
  const cv::Mat1f inside = distanceWithin(expected > 0.5);
  const cv::Mat1f outside = distanceWithin(expected <= 0.5);
  const double margin = bandWidth * slack + 0.5;
  const cv::Mat1b soft = spread((expected > 0.1) & (expected < 0.9), 1);
  const cv::Mat1b object = coreOf(inside, margin) & ~(soft & (inside > margin));
  const cv::Mat1b background = coreOf(outside, margin) & ~(soft & (outside > margin));
  if (!cv::hasNonZero(object) || !cv::hasNonZero(background)) return expected;

  cv::Mat3f colours;
  cv::cvtColor(image, colours, cv::COLOR_RGBA2RGB);
  const Side front = sideOf(colours, object);
  const Side back = sideOf(colours, background);
  const cv::Mat1b free = soft | (inside + outside <= margin);
  cv::Mat1f wanted = expected.clone();
  cv::Mat1f weights(expected.size(), 0.F);
  cv::Mat1f sureness(expected.size(), 0.F);
  std::vector<cv::Point> pixels;
  cv::findNonZero(free, pixels);
  for (const cv::Point& pixel : pixels) {
    const double prior = expected(pixel);
    const double distance = (inside(pixel) + outside(pixel) - 1) / slack;
    const double doubt =
        edgeDoubt * std::max(1 / (1 + squared(distance)), 2 * std::sqrt(prior * (1 - prior)));
    const double priorWeight = 1 / squared(doubt);
    const Evidence seen = mixtureAt(colours(pixel), front, back, pixel, prior);
    sureness(pixel) = seen.weight / (seen.weight + 1 / squared(edgeDoubt));
    weights(pixel) = trust * (priorWeight + seen.weight);
    wanted(pixel) = (prior * priorWeight + seen.value * seen.weight) / (priorWeight + seen.weight);
  }
  cv::Mat1f alpha = alongColours(colours, wanted, weights, free);
  // Doubt makes an edge soft that in truth is not, and leaves a haze on both sides of it.
  for (const cv::Point& pixel : pixels) {
    const float cut = haze + unsureHaze * (1 - sureness(pixel));
    alpha(pixel) = std::clamp((alpha(pixel) - cut) / (1 - 2 * cut), 0.F, 1.F);
  }
  return alpha;
}

}  // namespace restage
