#include "imaging/shadow/shadow.h"

#include <Eigen/Geometry>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/shadow/lights.h"
#include "imaging/shadow/measure.h"

namespace restage {
namespace {

constexpr float invisible = 0.015F;  // a density that moves no 8-bit value by more than two levels
constexpr int surveySide = 256;

cv::Rect scaledAbout(const cv::Rect& area, double margin) {
  return grown(area, cvCeil(margin * std::max(area.width, area.height)));
}

/// The plane that takes most of the shadow: the support, or else the one most seen behind the object.
std::optional<int> groundOf(const Figure& figure, const Surfaces& surfaces) {
  if (figure.solid().support) return 0;
  const cv::Mat1b behind = coverageAt(*figure.matte(), figure.camera().size, surfaces.labels.size()) > 0;
  std::optional<int> best;
  int most = 0;
  for (int label = 0; label < static_cast<int>(surfaces.planes.size()); ++label) {
    const int count = cv::countNonZero(behind & (surfaces.labels == label));
    if (count > most) std::tie(best, most) = std::pair{label, count};
  }
  return best;
}

/// The part of the picture in which even a long shadow would lie.
cv::Rect surveyArea(const Figure& figure, const Proxy& proxy, const Plane& ground) {
  const Vec3 foot = ground.below(proxy.centre.cast<double>());
  const Vec3 across = ground.normal.unitOrthogonal();
  cv::Rect2d area = scaledAbout(figure.matte()->bounds(), 0.3);
  const double reach =
      2 * proxy.radius + 5 * std::min<double>(ground.heightOf(proxy.centre.cast<double>()), proxy.radius);
  for (int i = 0; i < 16; ++i) {
    Vec3 point = foot + Eigen::AngleAxisd(i * std::numbers::pi / 8, ground.normal) * across * reach;
    point.z() = std::max(point.z(), proxy.centre.z() / 4.0);
    area |= cv::Rect2d(figure.camera().project(point), cv::Size2d(1, 1));
  }
  return enclosing(area & cv::Rect2d(scaledAbout(frameOf(figure.camera().size), 0.25)));
}

cv::Mat1f densityFromShade(const cv::Mat1f& shade) {
  cv::Mat1f density;
  cv::log(cv::max(1 - shade, 0.03), density);
  return -density;
}

/// Casts shadows under the fitted lights.
struct Caster {
  std::vector<Light> lights;
  Plane ground;
  const Job& job;

  /// Shadows are rendered at no more than the survey's size, since a proxy has no finer detail.
  cv::Mat1f density(const Proxy& proxy, const cv::Mat3f& points, int side = surveySide) const {
    cv::Mat3f fewer;
    cv::resize(points, fewer, fitted(points.size(), side), 0, 0, cv::INTER_NEAREST_EXACT);
    return resized(densityFromShade(renderShade(proxy, lights, ground.normal.cast<float>(), fewer, job)),
                   points.size());
  }
};

/// The ground that the lowest points of the proxy are over.
cv::Mat1b contactOf(const Proxy& proxy, const Plane& ground, const Camera& camera, const View& view) {
  cv::Mat1b contact = cv::Mat1b::zeros(view.size);
  for (const Vec3f& point : proxy.points) {
    if (ground.heightOf(point.cast<double>()) > 0.15 * proxy.radius) continue;
    const cv::Point at(view.fromPhoto(camera.project(ground.below(point.cast<double>()))));
    if (frameOf(view.size).contains(at)) contact(at) = 255;
  }
  return spread(contact, 1.5);
}

Expectation expect(const Figure& figure, const Proxy& proxy, const std::vector<Proxy>& rivals,
                   const Ground& ground, const Caster& caster) {
  Expectation expected{.density = caster.density(proxy, ground.points),
                       .rivals = cv::Mat1f::zeros(ground.view.size),

                       .contact = contactOf(proxy, caster.ground, figure.camera(), ground.view),
                       .size = std::sqrt(figure.matte()->bounds().area()) * ground.view.scale()};
  for (const Proxy& rival : rivals)
    expected.rivals = cv::max(expected.rivals, caster.density(rival, ground.points, 96));
  return expected;
}

/// Ends the shadow where it can no longer be seen, and before the border of its map, without a step.
void taper(cv::Mat1f& density, const cv::Rect& inner) {
  const double margin = 0.06 * std::max(density.cols, density.rows);
  forEachSample(density.size(), [&](int y, int x) {
    const int inset = std::min({x - inner.x, y - inner.y, inner.br().x - 1 - x, inner.br().y - 1 - y});
    float& value = density(y, x);
    value = std::max(
        0.0F, value * ramp(inset, 0, margin) - invisible * (1 - ramp(value, invisible, 8 * invisible)));
  });
}

void describeLight(Shadow& shadow, const std::vector<Light>& lights) {
  Vec3 sum = shadow.ground.normal * 1e-3;
  double total = 1e-3;
  for (const Light& light : lights) {
    const double focus = std::exp(-3 * light.spread);
    sum += light.toward.cast<double>() * light.share * focus;
    shadow.hardness += light.share * focus;
    total += light.share;
  }
  shadow.towardLight = sum.normalized();
  shadow.hardness /= total;
}

}  // namespace

Shadow findShadow(const Photo& photo, const Figure& figure, const Setting& setting, int side,
                  const Job& job) {
  const std::optional<int> own = groundOf(figure, setting.surfaces);
  if (!own) return {};
  Shadow shadow{.ground = setting.surfaces.planes[*own]};
  const Proxy rough = closeProxy(figure, shadow.ground, 44);
  const View wide = View::of(surveyArea(figure, rough, shadow.ground), surveySide);
  const View shown = View::of(enclosing(wide.area) & photo.frame(), 3 * surveySide / 2);
  const Ground survey = lookAtGround(photo, figure, setting, *own, shown);
  std::vector<Proxy> rivals;
  for (const auto& other : setting.others) rivals.push_back(closeProxy(*other, shadow.ground, 32));
  const Caster caster{fitLights(rough, rivals, survey, shadow.ground.normal.cast<float>(), job),
                      shadow.ground, job};
  describeLight(shadow, caster.lights);

  const cv::Mat1f extent =
      caster.density(rough, pointsOn(shadow.ground, figure.camera(), wide), surveySide / 2);
  const cv::Rect shaded = enclosing(wide.part(cv::boundingRect(extent > 2 * invisible)).area);
  const cv::Rect bounds = figure.matte()->bounds();
  shadow.view = View::of(grown(shaded | bounds, cvCeil(0.35 * std::sqrt(bounds.area())) + 4), side);

  const Proxy proxy = closeProxy(figure, shadow.ground, 80);
  const Ground ground = lookAtGround(photo, figure, setting, *own, shadow.view);
  const Expectation expected = expect(figure, proxy, rivals, ground, caster);
  const Density measured = measureShadow(ground, expected, job);
  shadow.tint = measured.tint;
  shadow.seen = measured.density;
  shadow.cast = measured.density.clone();
  if (const cv::Mat1b walls = ground.labels != *own; cv::hasNonZero(walls)) {
    caster.density(proxy, pointsOn(shadow.ground, figure.camera(), shadow.view)).copyTo(shadow.cast, walls);
  }
  taper(shadow.seen, frameOf(shadow.view.size));
  taper(shadow.cast, frameOf(shadow.view.size));
  return shadow;
}

float densityAt(const Shadow& shadow, const Figure& figure, const Placement& placement, const Vec3& point) {
  // The map on the ground serves as a shadow map: follow the light from the point down to it.
  const Vec3 home = placement.undo(point);
  const Box& box = figure.solid().box;
  const double height = figure.solid().support ? shadow.ground.heightOf(home) : shadow.ground.heightOf(point);
  const double rise = std::max(0.0, height);
  const Vec3 lit = shadow.ground.below(
      home - shadow.towardLight * (rise / std::max(0.15, shadow.towardLight.dot(shadow.ground.normal))));
  if (lit.z() <= 0) return 0;
  const cv::Point2d at = shadow.view.fromPhoto(figure.camera().project(lit));
  if (at.x < 0 || at.y < 0 || at.x > shadow.cast.cols - 1 || at.y > shadow.cast.rows - 1) return 0;
  const float density = sampleLinear(shadow.cast, at);
  if (density == 0 || rise < 1e-3 * box.size.y()) return density;

  // Above the ground only the directed light is known to be blocked, and only on the object's far side.
  const double beyond = (box.center - home).dot(shadow.towardLight) / box.size.norm();
  const float directed = static_cast<float>(shadow.hardness) * ramp(beyond, -0.15, 0.15);
  return density * std::lerp(1.0F, directed, ramp(rise / box.size.y(), 0, 0.3));
}

cv::Rect2d reachOf(const Shadow& shadow, const Figure& figure, const Placement& placement) {
  const Camera& camera = figure.camera();
  cv::Rect2d reach = figure.bounds(placement);
  constexpr int stride = 6;
  for (int y = 0; y < shadow.cast.rows; y += stride) {
    for (int x = 0; x < shadow.cast.cols; x += stride) {
      if (shadow.cast(y, x) == 0) continue;
      const auto point = shadow.ground.hit(camera.ray(shadow.view.toPhoto(cv::Point(x, y))));
      if (!point) continue;
      Vec3 placed = shadow.ground.below(placement.apply(*point));
      placed.z() = std::max(placed.z(), placement.to.z() / 50);
      const double margin = stride / shadow.view.scale() * placement.scale * point->z() / placed.z();
      reach |= cv::Rect2d(camera.project(placed) - cv::Point2d(margin, margin),
                          cv::Size2d(2 * margin, 2 * margin));
    }
  }
  return reach;
}

}  // namespace restage
