#include "geometry/space/facets.h"

#include <Eigen/Cholesky>
#include <opencv2/imgproc.hpp>

#include "core/raster.h"
#include "geometry/robust.h"

namespace restage::fitting {
namespace {

constexpr int cell = 16;  // The side of a facet, in pixels.
/// A facet's largest RMS departure from its plane: a floor, and a share of its own rise.
constexpr double roughness = 0.0015, roughnessPerRise = 0.08;
/// How far the network bends a floor: in disparity, and as a share of its slope.
constexpr double bendInValue = 0.04, bendInSlope = 0.4;
/// A floor recedes upward in the picture, and takes up a fair part of the range of depth in doing so.
constexpr double steepestRoll = 40 * degree, gentlestSlope = 0.35;
/// Its share of the frame, and that times its squared slope: a chest or a wall is large but hardly recedes.
constexpr double smallestGround = 0.02, slightestGround = 0.08;
constexpr size_t mostSeeds = 120;

std::optional<Facet> facetAt(const cv::Mat1f& disparity, const cv::Rect& area) {
  constexpr double middle = (cell - 1) / 2.0, variance = (cell * cell - 1) / 12.0;
  const cv::Mat1f patch = disparity(area);
  Vec3 moments = Vec3::Zero();
  double power = 0;
  for (int y = 0; y < cell; ++y)
    for (int x = 0; x < cell; ++x) {
      moments += Vec3(x - middle, y - middle, 1) * (patch(y, x) / static_cast<double>(area.area()));
      power += squared<double>(patch(y, x)) / area.area();
    }
  const Eigen::Vector2d slope = moments.head<2>() / variance;
  const double misfit = power - squared(moments.z()) - slope.squaredNorm() * variance;
  if (misfit > squared(roughness + roughnessPerRise * slope.norm() * cell)) return std::nullopt;
  Facet facet{placeOf({area.x + middle, area.y + middle}, disparity.size()), Vec3::Zero()};
  facet.plane.head<2>() = slope * std::hypot(disparity.cols, disparity.rows);
  facet.plane.z() = moments.z() - facet.disparity();
  return facet;
}

std::vector<Facet> facetsOf(const cv::Mat1f& disparity) {
  std::vector<Facet> facets;
  for (int y = disparity.rows % cell; y + cell <= disparity.rows; y += cell)
    for (int x = disparity.cols % cell / 2; x + cell <= disparity.cols; x += cell)
      if (const auto facet = facetAt(disparity, {x, y, cell, cell})) facets.push_back(*facet);
  return facets;
}

bool recedesLikeFloor(const Vec3& plane) {
  return plane.y() > gentlestSlope && std::abs(plane.x()) < plane.y() * std::tan(steepestRoll);
}

bool liesOn(const Facet& facet, const Vec3& plane) {
  return std::abs(facet.disparity() - plane.dot(facet.place)) < bendInValue &&
         (facet.plane - plane).head<2>().squaredNorm() < squared(bendInSlope) * plane.head<2>().squaredNorm();
}

/// The plane that `plane` settles on when it is fitted again and again to the facets that lie on it.
Vec3 settled(Vec3 plane, const std::vector<Facet>& facets) {
  // The facets' own slopes decide what their places cannot, as on a narrow strip.
  const Eigen::DiagonalMatrix<double, 3> slopeWeight(1e-3, 1e-3, 0);
  for (int round = 0; round < 5; ++round) {
    Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
    Vec3 sums = Vec3::Zero();
    for (const Facet& facet : facets) {
      if (!liesOn(facet, plane)) continue;
      moments += facet.place * facet.place.transpose() + slopeWeight.toDenseMatrix();
      sums += facet.place * facet.disparity() + slopeWeight * facet.plane;
    }
    plane = moments.ldlt().solve(sums);
  }
  return plane;
}

/// Facets on the plane speak for it, low ones most. Those beyond it would have to be seen through it.
double floorVotes(const Vec3& plane, const std::vector<Facet>& facets) {
  double votes = 0;
  for (const Facet& facet : facets) {
    if (liesOn(facet, plane))
      votes += 1 + 2 * facet.place.y();
    else if (facet.disparity() < plane.dot(facet.place) - 2 * bendInValue)
      votes -= 0.3;
  }
  return votes;
}

std::optional<Vec3> likeliestFloor(const std::vector<Facet>& facets) {
  std::vector<Vec3> seeds;
  for (const Facet& facet : facets)
    if (recedesLikeFloor(facet.plane)) seeds.push_back(facet.plane);
  std::optional<Vec3> best;
  double mostVotes = 0;
  for (size_t i = 0; i < seeds.size(); i += 1 + seeds.size() / mostSeeds) {
    const Vec3 plane = settled(seeds[i], facets);
    const double votes = floorVotes(plane, facets);
    if (!recedesLikeFloor(plane) || votes <= mostVotes) continue;
    best = plane;
    mostVotes = votes;
  }
  return best;
}

cv::Mat1b cellsOf(const std::vector<Facet>& facets, const cv::Size& size) {
  const Camera camera = Camera::centred(size, std::hypot(size.width, size.height));
  cv::Mat1b mask(size, 0);
  for (const Facet& facet : facets) {
    const cv::Point corner = camera.project(facet.place) - cv::Point2d(cell - 1, cell - 1) / 2;
    mask(cv::Rect(corner, cv::Size(cell, cell))) = 255;
  }
  return mask;
}

}  // namespace

Layout readLayout(const cv::Mat1f& disparity) {
  const std::vector<Facet> facets = facetsOf(disparity);
  const std::optional<Vec3> plane = likeliestFloor(facets);
  if (!plane) return {std::nullopt, facets};
  Ground ground;
  ground.plane = *plane;
  std::vector<Facet> others;
  for (const Facet& facet : facets) (liesOn(facet, *plane) ? ground.facets : others).push_back(facet);
  ground.share = static_cast<double>(ground.facets.size() * cell * cell) / disparity.size().area();
  if (ground.share < smallestGround || ground.share * squared(plane->y()) < slightestGround)
    return {std::nullopt, facets};
  for (const Facet& facet : ground.facets) ground.middle += facet.place / ground.facets.size();
  ground.mask = cellsOf(ground.facets, disparity.size());
  return {ground, others};
}

}  // namespace restage::fitting
