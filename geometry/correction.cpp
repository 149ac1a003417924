#include "geometry/correction.h"

#include <Eigen/Geometry>
#include <cmath>

#include "geometry/robust.h"

namespace restage {
namespace {

constexpr double fullFrameDiagonal = 43.267;
constexpr double widestTypedLens = 4, longestTypedLens = 2000;
/// A raised floor stays this share of the camera's height below the camera.
constexpr double headroom = 0.05;
/// A lowered horizon takes nothing farther off than so many times its distance.
constexpr double greatestRetreat = 30;
constexpr double greatestScale = 1e4;

double finiteOrZero(double value) {
  return std::isfinite(value) ? value : 0;
}

std::optional<Vec3> upFor(const Camera& camera, const Line& horizon) {
  const Vec3 normal = camera.ray(horizon[0]).cross(camera.ray(horizon[1]));
  if (!normal.allFinite() || normal.norm() < 1e-9) return std::nullopt;
  return normal.normalized() * (normal.y() > 0 ? -1 : 1);
}

std::optional<Line> horizonFor(const Camera& camera, const Vec3& up) {
  if (std::abs(up.y()) < 1e-3) return std::nullopt;
  const auto at = [&](double column) {
    const double x = camera.ray({column, 0}).x();
    return camera.project({x, -(up.x() * x + up.z()) / up.y(), 1});
  };
  return Line{at(0), at(camera.size.width - 1)};
}

Vec3 correctedUp(const Space& solved, const Camera& camera, const Correction& correction) {
  Vec3 up = solved.level();
  up.z() *= solved.camera.focal / camera.focal;
  up.normalize();
  if (correction.horizon) up = upFor(camera, *correction.horizon).value_or(up);
  const Eigen::Matrix3d axes = levelAxes(up);
  return Eigen::AngleAxisd(finiteOrZero(correction.tilt) * degree, axes.col(0)) *
         (Eigen::AngleAxisd(-finiteOrZero(correction.roll) * degree, axes.col(2)) * up);
}

/// Adding a plane to inverse depth keeps planes flat. Scaled so that both floors recede equally fast, that
/// plane is nearly a constant, which is the very shift that the analysis had to guess.
cv::Mat1f bentDepth(const Space& solved, const Space& space) {
  const auto slope = [](const Space& of) {
    return std::max(of.floor->normal.head<2>().norm(), 0.3) / (of.floor->distance * of.camera.focal);
  };
  const double scale = slope(space) / slope(solved);
  const cv::Mat1f inverse = scale / solved.depth;
  const cv::Mat1f bent = inverse - scale * inverseDepthOf(*solved.floor, solved.depthCamera()) +
                         inverseDepthOf(*space.floor, space.depthCamera());
  return 1 / cv::max(bent, cv::Mat1f(inverse / greatestRetreat));
}

/// The level plane under nearly all that the photo shows.
Plane floorUnder(const Space& space) {
  const cv::Mat1f drops = inverseDepthOf({space.up, 1}, space.depthCamera()).mul(space.depth);
  return {space.up, std::max<double>(quantile(valuesOf(drops), 0.98), 0.05 * cv::mean(space.depth)[0])};
}

double scaleFor(const Space& space, const KnownLength& length) {
  if (!space.floor) return 1;
  const auto from = space.floor->hit(space.camera.ray(length.ends[0]));
  const auto to = space.floor->hit(space.camera.ray(length.ends[1]));
  const double scale = from && to ? length.metres / (*to - *from).norm() : 1;
  return std::isfinite(scale) && scale > 0 ? std::clamp(scale, 1 / greatestScale, greatestScale) : 1;
}

}  // namespace

Space corrected(const Space& solved, const Correction& correction) {
  if (correction == Correction{.guides = correction.guides}) return solved;
  Space space = solved;
  if (correction.focal > 0)
    space.camera.focal = std::clamp(*correction.focal, focalOfLens(widestTypedLens, space.camera.size),
                                    focalOfLens(longestTypedLens, space.camera.size));
  space.up = correctedUp(solved, space.camera, correction);
  const bool setsFloor =
      correction.horizon || correction.tilt != 0 || correction.roll != 0 || correction.raise != 0;
  if (solved.floor) {
    space.floor->normal = space.up;
    space.depth = bentDepth(solved, space);
  } else {
    space.depth = cv::Mat1f(solved.depth * (space.camera.focal / solved.camera.focal));
    if (setsFloor) space.floor = floorUnder(space);
  }
  if (!space.floor) return space;

  // The raise is in the artist's metres, and the known length is measured on the raised floor.
  const double height = space.floor->distance;
  const double wanted = height * (correction.length ? scaleFor(space, *correction.length) : 1);
  const double raise = finiteOrZero(correction.raise);
  const double seen = correction.length ? std::max(wanted + raise, headroom * wanted) : height;
  space.floor->distance = correction.length ? wanted : std::max(height - raise, headroom * height);
  space.depth *= seen / height;
  if (setsFloor) space.raise = seen - space.floor->distance;
  return space;
}

std::optional<Line> horizonOf(const Space& space) {
  return horizonFor(space.camera, space.level());
}

std::vector<Line> guidesOn(const Space& space) {
  const Camera& camera = space.camera;
  const Vec3 middle = camera.ray({camera.size.width / 2.0, 0.78 * camera.size.height});
  // A square that is seen edge on has no corners to take hold of.
  const Vec3 up = space.level().dot(middle) < -0.05 ? space.level() : Vec3(Vec3(0, -1, -0.3).normalized());
  const Eigen::Matrix3d axes = Eigen::AngleAxisd(35 * degree, up) * levelAxes(up) *
                               std::min(0.2, 0.2 * camera.size.width / camera.focal);
  std::vector<Line> guides;
  for (const auto& [along, across] : {std::pair(0, 2), {2, 0}}) {
    for (const double side : {-1, 1}) {
      const Vec3 centre = middle + side * axes.col(across);
      guides.push_back(
          {camera.project(centre - 0.8 * axes.col(along)), camera.project(centre + 0.8 * axes.col(along))});
    }
  }
  return guides;
}

std::optional<Line> horizonOf(const Camera& camera, const std::vector<Line>& guides) {
  const auto planeOf = [&](const Line& line) {
    return camera.ray(line[0]).cross(camera.ray(line[1])).normalized();
  };
  const auto heading = [&](size_t first) {
    return planeOf(guides.at(first)).cross(planeOf(guides.at(first + 1)));
  };
  return horizonFor(camera, heading(0).cross(heading(2)).normalized());
}

double focalOfLens(double millimetres, const cv::Size& photo) {
  return millimetres * std::hypot(photo.width, photo.height) / fullFrameDiagonal;
}

double lensOf(const Camera& camera) {
  return camera.focal / focalOfLens(1, camera.size);
}

}  // namespace restage
