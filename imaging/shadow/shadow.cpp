#include "imaging/shadow/shadow.h"

#include <Eigen/Geometry>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/shadow/lights.h"
#include "imaging/shadow/measure.h"
#include "imaging/shadow/refine.h"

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

/// The other objects that loom largest from where `proxy` stands.
std::vector<Proxy> rivalsOf(const Proxy& proxy, const Setting& setting) {
  constexpr size_t most = 5;
  std::vector<Proxy> rivals;
  rivals.reserve(setting.others.size());
  for (const auto& other : setting.others) rivals.push_back(closeProxy(*other, 24));
  std::ranges::sort(rivals, {}, [&](const Proxy& rival) {
    return (rival.centre - proxy.centre).norm() / (rival.radius + proxy.radius);
  });
  rivals.resize(std::min(rivals.size(), most));
  return rivals;
}

/// Where dividing the shadow out would leave a trace: in the deep part, where the photo holds little but
/// noise and the surface is lit differently, and along sharp edges, which no estimate meets exactly.
cv::Mat1b tooStrongToDivide(const cv::Mat1f& density, const cv::Mat1b& seen, double size) {
  const cv::Mat1f smooth = blurredWithin(density, seen, 1);
  const cv::Mat1f steep = cv::abs(smooth - cv::Mat1f(blurredWithin(density, seen, 2 + 0.03 * size)));
  return spread(seen & ((smooth > 0.5) | ((steep > 0.09) & (smooth > 0.2))), 0.025 * size + 1.5);
}

/// Casts shadows under the fitted lights.
struct Caster {
  Lighting lighting;
  Plane ground;
  const Job& job;

  /// Shadows are rendered at no more than the survey's size, since a proxy has no finer detail.
  cv::Mat1f density(const Proxy& proxy, const cv::Mat3f& points, int side = surveySide) const {
    cv::Mat3f fewer;
    cv::resize(points, fewer, fitted(points.size(), side), 0, 0, cv::INTER_NEAREST_EXACT);
    return resized(renderDensity(proxy, lighting, fewer, job), points.size());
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

/// Whether the ground round `contact` is one flat colour, as in a drawing, or a packshot whose shadow has
/// been taken out. Such a picture is to get no shadow.
bool standsOnBlank(const Ground& ground, const cv::Mat1b& contact) {
  const double size = std::sqrt(cv::countNonZero(ground.object));
  const cv::Mat1b beside = spread(contact, 0.3 * size + 3) & ground.bare & ~spread(ground.object, 2);
  if (cv::countNonZero(beside) < size + 20) return false;
  const cv::Mat1f level = greyOf(logOf(ground.colour));
  return quantile(level, beside, 0.98) - quantile(level, beside, 0.02) < invisible;
}

Expectation expect(const Figure& figure, const Proxy& proxy, const std::vector<Proxy>& rivals,
                   const Ground& ground, const Caster& caster) {
  Expectation expected{.density = caster.density(proxy, ground.points),
                       .rivals = cv::Mat1f::zeros(ground.view.size),

                       .contact = contactOf(proxy, caster.ground, figure.camera(), ground.view),
                       .rivalContact = cv::Mat1b::zeros(ground.view.size),
                       .size = std::sqrt(figure.matte()->bounds().area()) * ground.view.scale()};
  for (const Proxy& rival : rivals) {
    expected.rivals = cv::max(expected.rivals, caster.density(rival, ground.points, 96));
    expected.rivalContact |= contactOf(rival, caster.ground, figure.camera(), ground.view);
  }
  return expected;
}

/// Ends the shadow where it can no longer be seen, and before the border of its map, without a step.
void taper(cv::Mat1f& density, const cv::Rect& inner) {
  const double margin = 0.06 * std::max(density.cols, density.rows);
  forEachSample(density.size(), [&](int y, int x) {
    const int inset = std::min({x - inner.x, y - inner.y, inner.br().x - 1 - x, inner.br().y - 1 - y});
    density(y, x) = withoutTail(density(y, x) * ramp(inset, 0, margin));
  });
}

void describeLight(Shadow& shadow) {
  Vec3 sum = shadow.ground.normal * 1e-3;
  double total = 1e-3;
  for (const Light& light : shadow.lighting.lights) {
    const double focus = std::exp(-3 * light.spread);
    sum += light.toward.cast<double>() * light.share * focus;
    shadow.hardness += light.share * focus;
    total += light.share;
  }
  shadow.towardLight = sum.normalized();
  shadow.hardness /= total;
}

/// The shadow as it would show without `reflection`.
Shadow shadowUnder(const Reflection& reflection, const Photo& photo, const Figure& figure,
                   const Setting& setting, int side, const Job& job) {
  const std::optional<int> own = groundOf(figure, setting.surfaces);
  if (!own) return {};
  Shadow shadow{
      .ground = setting.surfaces.planes[*own], .reflection = reflection, .daylight = setting.daylight};
  const auto groundIn = [&](const View& view) {
    Ground ground = lookAtGround(photo, figure, setting, *own, view);
    cv::Mat3f(cv::max(cv::Mat(ground.colour - reflection.draw(figure, figure.placed({}), view)),
                      cv::Mat(0.4 * ground.colour)))
        .copyTo(ground.colour, ground.labels == 0);
    return ground;
  };
  const Proxy rough = closeProxy(figure, 44);
  const View wide = View::of(surveyArea(figure, rough, shadow.ground), surveySide);
  const View shown = View::of(enclosing(wide.area) & photo.frame(), 3 * surveySide / 2);
  const Ground survey = groundIn(shown);
  if (standsOnBlank(survey, contactOf(rough, shadow.ground, figure.camera(), shown)))
    return {.ground = shadow.ground, .proxy = rough};
  const std::vector<Proxy> rivals = rivalsOf(rough, setting);
  const FittedLights fit = fitLights(rough, rivals, survey, shadow.ground.normal.cast<float>(), job);
  shadow.lighting = fit.lighting;
  shadow.clarity = fit.clarity;
  describeLight(shadow);
  const Caster caster{shadow.lighting, shadow.ground, job};

  const cv::Mat1f extent =
      caster.density(rough, pointsOn(shadow.ground, figure.camera(), wide), surveySide / 2);
  const cv::Rect shaded = enclosing(wide.part(cv::boundingRect(extent > 2 * invisible)).area);
  const cv::Rect bounds = figure.matte()->bounds();
  const cv::Rect area = grown(shaded | bounds, cvCeil(0.35 * std::sqrt(bounds.area())) + 4);
  // The samples are for what the photo shows.
  const double outside = std::sqrt(1.0 * area.area() / std::max(1, (area & photo.frame()).area()));
  shadow.view = View::of(area, cvRound(side * std::min(outside, 1.6)));

  const Proxy& proxy = shadow.proxy = closeProxy(figure);
  const Ground ground = groundIn(shadow.view);
  const Expectation expected = expect(figure, proxy, rivals, ground, caster);
  const Density measured = measureShadow(ground, expected, job);
  shadow.tint = measured.tint;

  const auto render = [&](const Lighting& lighting) {
    return Caster{lighting, shadow.ground, job}.density(rough, ground.points, 160);
  };
  const Calibration calibration = calibrate(shadow.lighting, render, measured.density, measured.seen);
  shadow.lighting = calibration.lighting;
  shadow.curve = calibration.curve;
  cv::Mat1f model = Caster{shadow.lighting, shadow.ground, job}.density(
      proxy, pointsOn(shadow.ground, figure.camera(), shadow.view));
  for (float& density : model) density = shadow.curve(density);

  const double reach = 0.08 * expected.size + 2;
  // The gap between two things is darker than either would leave it alone.
  const cv::Mat1b open = ~spread(ground.others, 0.2 * expected.size) | (measured.density < model + 0.3);
  shadow.cast =
      continueUnseen(measured.density, measured.seen & open & (ground.labels == *own), model, reach);
  // Ground that was not measured is only brightened next to ground that was.
  const cv::Mat1f beyond = cv::Mat1f::zeros(model.size());
  model.copyTo(beyond, ground.object);
  shadow.seen = continueUnseen(measured.density, measured.seen, beyond, reach);
  cv::Mat1f ours(model.size(), 1);
  ours.setTo(0, measured.foreign);
  shadow.seen = shadow.seen.mul(morphed(ours, cv::MORPH_DILATE, 1));
  shadow.strong = tooStrongToDivide(measured.density, measured.seen, expected.size) & ~measured.foreign;
  shadow.contact = Contact(figure);

  taper(shadow.seen, frameOf(shadow.view.size));
  taper(shadow.cast, frameOf(shadow.view.size));
  if (const double coarseness = 1 / shadow.view.scale(); coarseness > 1.5)
    shadow.cast = enlargedCrisply(shadow.cast, cv::Size2d(shadow.view.size) * std::min(coarseness, 3.0));
  return shadow;
}

/// Whether `shadow` is a hard one that leaves the ground as dark as `daylight`'s shade.
bool isAsDeepAs(const Shadow& shadow, const Daylight& daylight) {
  if (daylight.shade.empty() || shadow.hardness < 0.5 || !cv::hasNonZero(shadow.seen > 0.3)) return false;
  return cv::norm(shadow.tint * quantile(shadow.seen, shadow.seen > 0.3, 0.6) - daylight.strength) <
         0.3 * cv::norm(daylight.strength);
}

}  // namespace

Shadow findShadow(const Photo& photo, const Figure& figure, Setting setting, int side, const Job& job) {
  const Daylight daylight = findDaylight(photo, figure, setting);
  if (daylight.soft) setting.daylight = daylight;
  Shadow first = shadowUnder({}, photo, figure, setting, side, job);
  if (first.seen.empty()) return first;
  if (!daylight.soft && isAsDeepAs(first, daylight)) {
    setting.daylight = daylight;
    first = shadowUnder({}, photo, figure, setting, side, job);
  }
  const Reflection reflection = findReflection(photo, figure, setting, first.seen, first.view);
  if (reflection.strength == 0) return first;
  return shadowUnder(reflection, photo, figure, setting, side, job);
}

float withoutTail(float density) {
  return std::max(0.0F, density - invisible * (1 - ramp(density, invisible, 8 * invisible)));
}

}  // namespace restage
