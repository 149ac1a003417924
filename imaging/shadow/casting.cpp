#include "imaging/shadow/casting.h"

#include <numbers>

#include "imaging/draft/sampling.h"
#include "imaging/shadow/lights.h"

namespace restage {
namespace {

float noveltyOf(const Shadow& shadow, const Solid& solid, const Placement& placement) {
  if (shadow.cast.empty()) return shadow.lighting.lights.empty() ? 0 : 1;
  const double turn =
      (placement.shape - Eigen::Matrix3d::Identity()).norm() / std::numbers::sqrt2;  // about radians
  const double rise = solid.support ? std::abs(solid.support->heightOf(placement.to)) /
                                          (placement.scale * solid.box.size.norm())
                                    : 0;
  return ramp(turn + 6 * rise, 0.06, 0.26);
}

/// A coarser view that holds `view`. Its grid is the same for every part of a picture, so tiles meet.
View coarsened(const View& view, double wantedScale, int margin) {
  const double step = std::max(2 / view.scale(), std::exp2(std::floor(-std::log2(wantedScale))));
  const double pitch = view.scale() >= 1 && wantedScale > 0.5 ? 1 : step;
  const cv::Rect2d& area = view.area;
  const cv::Rect cells =
      grown(enclosing({area.x / pitch, area.y / pitch, area.width / pitch, area.height / pitch}), margin);
  return {{cells.x * pitch, cells.y * pitch, cells.width * pitch, cells.height * pitch}, cells.size()};
}

}  // namespace

CastShadow::CastShadow(const Shadow& shadow, const Figure& figure, const Placement& placement)
    : shadow_(shadow),
      figure_(figure),
      placement_(placement),
      slide_{placement.from, placement.to, placement.scale},
      novelty_(noveltyOf(shadow, figure.solid(), placement)),
      contactReach_(figure.bounds(placement)) {
  const double margin = 0.25 * std::sqrt(contactReach_.area());
  contactReach_ = contactReach_ - cv::Point2d(margin, 0) + cv::Size2d(2 * margin, margin);
  reach_ = contactReach_;
  if (novelty_ < 1) reach_ |= carriedReach();
  if (novelty_ > 0) reach_ |= modelledReach();
}

cv::Mat1f CastShadow::densityOn(const Surface& surface, const View& view) const {
  cv::Mat1f density = cv::Mat1f::zeros(view.size);
  if (novelty_ < 1 && !shadow_.cast.empty()) {
    const View grid = coarsened(view, 1.4 * shadow_.castView().scale() / placement_.magnification(), 1);
    cv::Mat1f carried(grid.size);
    forEachSample(grid.size,
                  [&](int y, int x) { carried(y, x) = carriedAt(surface(grid.toPhoto(cv::Point(x, y)))); });
    density = resample(carried, grid, view);
  }
  if (novelty_ > 0) density += (modelled(surface, view) - density) * novelty_;
  if (const Daylight& daylight = shadow_.daylight; !daylight.shade.empty()) {
    // Where the sun does not reach, only the sky is kept off.
    constexpr float sunsShare = 0.85F;
    const auto keptAt = [](const auto& shade) { return 1 - sunsShare * shade; };
    const float home = shadow_.cast.empty() ? 0 : daylight.shadeOn(figure_, figure_.placed({}));
    density = density.mul(cv::min(keptAt(resample(daylight.shade, daylight.view, view)) / keptAt(home), 1));
  }
  addContact(surface, view, density);
  return density;
}

void CastShadow::addContact(const Surface& surface, const View& view, cv::Mat1f& density) const {
  const Solid& solid = figure_.solid();
  const cv::Rect part = view.touching(contactReach_);
  if (!solid.support || part.empty()) return;
  const Eigen::Matrix3d back = placement_.shape.inverse() / placement_.scale;
  const double size = solid.box.size.norm();
  const View grid = coarsened(view.part(part), 300 / std::max(contactReach_.width, contactReach_.height), 1);
  cv::Mat1f contact(grid.size);
  forEachSample(grid.size, [&](int y, int x) {
    // Measured depth is too rough to tell a surface from one just beside it.
    const Vec3 home = placement_.from + back * (surface(grid.toPhoto(cv::Point(x, y))) - placement_.to);
    contact(y, x) =
        shadow_.contact.at(home) * (1 - ramp(std::abs(solid.support->heightOf(home)) / size, 0.02, 0.1));
  });
  const cv::Mat1f fine = resample(contact, grid, view.part(part));
  cv::Mat1f under = density(part);
  forEachSample(part.size(), [&](int y, int x) { under(y, x) = std::hypot(under(y, x), fine(y, x)); });
}

float CastShadow::carriedAt(const Vec3& point) const {
  // The map on the ground serves as a shadow map: follow the light from the point down to it.
  const Vec3 home = slide_.from + (point - slide_.to) / slide_.scale;
  const Box& box = figure_.solid().box;
  const Plane& ground = shadow_.ground;
  const double rise = std::max(0.0, ground.heightOf(figure_.solid().support ? home : point));
  const Vec3 lit = ground.below(home - shadow_.towardLight *
                                           (rise / std::max(0.15, shadow_.towardLight.dot(ground.normal))));
  if (lit.z() <= 0) return 0;
  const cv::Point2d at = shadow_.castView().fromPhoto(figure_.camera().project(lit));
  if (at.x < 0 || at.y < 0 || at.x > shadow_.cast.cols - 1 || at.y > shadow_.cast.rows - 1) return 0;
  const float density = sampleLinear(shadow_.cast, at);
  if (density == 0 || rise < 1e-3 * box.size.y()) return density;

  // Above the ground only the directed light is known to be blocked, and only on the object's far side.
  const double beyond = (box.center - home).dot(shadow_.towardLight) / box.size.norm();
  const float directed = static_cast<float>(shadow_.hardness) * ramp(beyond, -0.15, 0.15);
  return density * std::lerp(1.0F, directed, ramp(rise / box.size.y(), 0, 0.3));
}

cv::Mat1f CastShadow::modelled(const Surface& surface, const View& view) const {
  constexpr double samplesAcrossProxy = 110;
  Proxy proxy = placed(shadow_.proxy, placement_);
  const double across =
      2 * proxy.radius * figure_.camera().focal / std::max<double>(proxy.centre.z(), proxy.radius);
  const View grid = coarsened(view, samplesAcrossProxy / across, 5);
  // A reduced view, as of a drag, cannot show all of the proxy.
  const auto spacing = static_cast<float>(2 * proxy.radius / std::max(24.0, across * view.scale() / 4));
  if (view.scale() < 0.5 && spacing > 1.4F * proxy.spacing) proxy = thinned(std::move(proxy), spacing);
  cv::Mat3f points(grid.size);
  forEachSample(grid.size, [&](int y, int x) {
    const Vec3 point = surface(grid.toPhoto(cv::Point(x, y)));
    points(y, x) = cv::Vec3d(point.x(), point.y(), point.z());
  });
  // In a small picture a few directions do not show as steps.
  const int fewest = 40 / std::max<int>(2, shadow_.lighting.lights.size());
  const int directions = std::clamp(cvRound(across * view.scale() / 6), fewest, 160);
  cv::Mat1f density = renderDensity(proxy, shadow_.lighting, points, {}, directions);
  const double margin = 0.08 * std::min(reach_.width, reach_.height);
  forEachSample(grid.size, [&](int y, int x) {
    const cv::Point2d at = grid.toPhoto(cv::Point(x, y));
    const double inset =
        std::min({at.x - reach_.x, at.y - reach_.y, reach_.br().x - at.x, reach_.br().y - at.y});
    density(y, x) = withoutTail(shadow_.curve(density(y, x)) * ramp(inset, 0, margin));
  });
  return resample(density, grid, view);
}

cv::Rect2d CastShadow::around(Vec3 point, double radius) const {
  point.z() = std::max(point.z(), placement_.to.z() / 50);
  const double margin = radius * figure_.camera().focal / point.z();
  return {figure_.camera().project(point) - cv::Point2d(margin, margin), cv::Size2d(2 * margin, 2 * margin)};
}

cv::Rect2d CastShadow::carriedReach() const {
  const Camera& camera = figure_.camera();
  cv::Rect2d reach;
  const int stride = 1 + std::max(shadow_.cast.cols, shadow_.cast.rows) / 100;
  for (int y = 0; y < shadow_.cast.rows; y += stride) {
    std::vector<int> shaded;
    for (int x = 0; x < shadow_.cast.cols; x += stride) {
      if (shadow_.cast(y, x) != 0) shaded.push_back(x);
    }
    if (shaded.empty()) continue;
    for (const int x : {shaded.front(), shaded.back()}) {
      const auto point = shadow_.ground.hit(camera.ray(shadow_.castView().toPhoto(cv::Point(x, y))));
      if (!point) continue;
      const double radius = stride / shadow_.castView().scale() * slide_.scale * point->z() / camera.focal;
      reach |= around(shadow_.ground.below(slide_.apply(*point)), radius);
    }
  }
  return reach;
}

cv::Rect2d CastShadow::modelledReach() const {
  const Plane& ground = shadow_.ground;
  const Box box = placement_.apply(figure_.solid().box);
  cv::Rect2d reach;
  for (const Vec3& corner : box.corners()) {
    const double height = std::max(0.0, ground.heightOf(corner));
    for (const Light& light : shadow_.lighting.lights) {
      const Vec3 toward = light.toward.cast<double>();
      const double length = height / std::max(0.15, toward.dot(ground.normal));
      reach |= around(corner - toward * length,
                      0.12 * box.size.norm() + length * std::min(0.7F, 2 * light.spread));
    }
  }
  return reach & cv::Rect2d(grown(frameOf(figure_.camera().size), figure_.camera().size.width));
}

}  // namespace restage
