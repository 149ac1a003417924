#include "imaging/draft/mover.h"

#include <opencv2/imgproc.hpp>

#include <numbers>
#include "geometry/robust.h"
#include "imaging/draft/sampling.h"
#include "imaging/insert/asset.h"
#include "imaging/shadow/casting.h"

namespace restage {
namespace {

constexpr double faintestBlur = 0.3;

/// The `found` shadow as the artist wants it, and under the light of `sunny` if that is given.
std::shared_ptr<const Shadow> treated(const std::shared_ptr<const Shadow>& found, const Treatment& treatment,
                                      const Shadow* sunny) {
  const bool reshaped = sunny || treatment.shadowTurn != 0 || treatment.shadowSoftness != 1;
  if (!reshaped && treatment.shadowDensity == 1 && !treatment.reflection) return found;
  const auto shadow = std::make_shared<Shadow>(*found);
  if (reshaped) shadow->cast = cv::Mat1f();
  if (sunny)
    std::tie(shadow->lighting, shadow->curve, shadow->tint) =
        std::tie(sunny->lighting, sunny->curve, sunny->tint);
  const Eigen::AngleAxisf turn(static_cast<float>(treatment.shadowTurn * degree), shadow->lighting.up);
  for (Light& light : shadow->lighting.lights) {
    if (light.spread == Light::ambient) continue;
    light.toward = turn * light.toward;
    // Even the sun's shadow must soften when asked to.
    constexpr double narrowest = 0.03;
    light.spread = static_cast<float>(
        std::clamp((light.spread + narrowest) * treatment.shadowSoftness - narrowest, 0.004, 1.0));
  }
  shadow->tint *= treatment.shadowDensity;
  if (treatment.reflection) {
    if (found->reflection.strength == 0)
      shadow->reflection = {.blur = 0.02, .displaced = cv::Vec3f::all(0.2F)};
    shadow->reflection.strength = static_cast<float>(*treatment.reflection);
  }
  return shadow;
}

cv::Vec3f gainFor(const Subject& subject, const Treatment& treatment, const Vec3& place, float shaded) {
  cv::Vec3f stops;
  if (shaded != 0) {
    const Shadow& lit = subject.sunny ? *subject.sunny : *subject.shadow;
    const cv::Vec3f sun = subject.shadow->daylight.strengthOn(place, lit.towardLight, lit.ground.normal);
    for (int c = 0; c < 3; ++c)
      stops[c] = -shaded * sun[treatment.keepsColour ? 1 : c] / std::numbers::ln2_v<float>;
  }
  stops += cv::Vec3f(cv::Vec3d::all(treatment.exposure) + cv::Vec3d(0.5, 0, -0.5) * treatment.warmth +
                     cv::Vec3d(0.7, -0.3, 0.7) * treatment.tint);
  cv::Vec3f gain;
  for (int c = 0; c < 3; ++c)
    gain[c] = std::exp2(stops[c]) / (treatment.keepsColour ? subject.balance[c] : 1);
  return gain;
}

/// Moves the edge `choke` samples inward, and fades it in over `feather` more.
void trim(LinearImage& image, double choke, double feather) {
  cv::Mat1f alpha, inset;
  cv::extractChannel(image, alpha, 3);
  cv::distanceTransform(alpha > 0.05, inset, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  forEachSample(image.size(),
                [&](int y, int x) { image(y, x) *= ramp(inset(y, x) - choke, 0, 1 + feather); });
}

}  // namespace

Mover::Mover(const Item& moved, const Subject& its, const Defocus& defocus)
    : item(&moved), subject(&its), placement(figure().placed(moved.pose)) {
  const Daylight& daylight = its.shadow->daylight;
  shaded = daylight.shadeOn(figure(), placement) - daylight.shadeOn(figure(), figure().placed({}));
  shadow = treated(its.shadow, moved.treatment, leavesShade() ? its.sunny.get() : nullptr);
  gain = gainFor(its, moved.treatment, placement.to, shaded);
  const Vec3& middle = figure().solid().box.center;
  const double own =
      moved.insert && !moved.insert->pasted ? 0 : defocus.at(middle.z()) * placement.magnification();
  const double wanted = defocus.at(placedInFront(middle, placement).z());
  blur = std::max(0.0, std::sqrt(std::max(0.0, squared(wanted) - squared(own))) + moved.treatment.blur);
  blur = blur < faintestBlur ? 0 : std::min(blur, 200.0);
}

cv::Rect2d Mover::bounds() const {
  return figure().bounds(placement) - cv::Point2d(3 * blur, 3 * blur) + cv::Size2d(6 * blur, 6 * blur);
}

cv::Rect2d Mover::reach() const {
  return bounds() | CastShadow(*shadow, figure(), placement).reach() |
         shadow->reflection.reach(figure(), placement);
}

Layer Mover::draw(const View& view) const {
  const double scale = view.scale();
  const double choke = item->treatment.choke * scale, feather = item->treatment.feather * scale;
  const bool trims = choke + feather > 0;
  const int radius = cvCeil(3 * blur * scale), margin = radius + (trims ? cvCeil(choke + feather) + 2 : 0);
  const Shading shading{subject->shadow->lighting, placement.shape.inverse().transpose(),
                        item->insert != nullptr};
  Layer layer = figure().draw(placement, view.part(grown(frameOf(view.size), margin)), shading);
  if (trims) trim(layer.image, choke, feather);
  if (blur > 0)
    cv::GaussianBlur(layer.image, layer.image, {2 * radius + 1, 2 * radius + 1}, blur * scale, 0,
                     cv::BORDER_ISOLATED);
  if (gain != cv::Vec3f::all(1))
    cv::multiply(layer.image, cv::Scalar(gain[0], gain[1], gain[2], 1), layer.image);
  const cv::Rect wanted({margin, margin}, view.size);
  return {layer.image(wanted), layer.depth(wanted),
          layer.invented.empty() ? cv::Mat1b() : layer.invented(wanted)};
}

}  // namespace restage
