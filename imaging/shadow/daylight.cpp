#include "imaging/shadow/daylight.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "geometry/robust.h"
#include "imaging/draft/sampling.h"
#include "imaging/shadow/ground.h"

namespace restage {
namespace {

constexpr int daylightSide = 320;
/// The least step between sun and shade, in the logarithm of the light, and the least share of the ground in
/// shade.
constexpr double leastDaylight = 0.5, leastOfGround = 0.15;
/// The share of the ground's variation that two levels must explain. They explain 0.75 of an even gradient.
constexpr double leastTwoLevelled = 0.88;
constexpr double narrowestPenumbra = 3;  // in samples

/// The ground's colour without its pattern and without things' own shadows, which are narrower than `width`.
cv::Mat3f broadLevelOf(const cv::Mat3f& level, const cv::Mat1b& known, double width) {
  cv::Mat3f smooth = interpolated(blurredWithin(level, known, 1), known);
  const int side = 2 * cvRound(width / 2) + 1;
  const cv::Mat disc = cv::getStructuringElement(cv::MORPH_ELLIPSE, {side, side});
  cv::morphologyEx(smooth, smooth, cv::MORPH_CLOSE, disc);
  cv::morphologyEx(smooth, smooth, cv::MORPH_OPEN, disc);
  return smooth;
}

}  // namespace

float Daylight::shadeOn(const Figure& figure, const Placement& placement) const {
  if (shade.empty()) return 0;
  const Box& box = figure.solid().box;
  float sum = sampleLinear(shade, view.fromPhoto(figure.camera().project(placement.to)));
  for (const Vec3& corner : box.corners()) {
    const Vec3 under = placedInFront((figure.solid().support->below(corner) + box.foot()) / 2, placement);
    sum += sampleLinear(shade, view.fromPhoto(figure.camera().project(under))) / 2;
  }
  return sum / 5;
}

cv::Vec3f Daylight::strengthOn(const Vec3& point, const Vec3& towardSun, const Vec3& up) const {
  // The phase of a matt ball, over the slant at which the sun meets the ground.
  const double phase = std::acos(std::clamp(-towardSun.dot(point.normalized()), -1.0, 1.0));
  const double facing =
      2 * (std::sin(phase) + (std::numbers::pi - phase) * std::cos(phase)) / (3 * std::numbers::pi);
  const double share = std::min(1.0, (facing + 0.25) / std::max(0.35, towardSun.dot(up)));
  cv::Vec3f result;
  for (int c = 0; c < 3; ++c) result[c] = static_cast<float>(std::log1p(std::expm1(strength[c]) * share));
  return result;
}

Daylight findDaylight(const Photo& photo, const Figure& figure, const Setting& setting) {
  if (!figure.solid().support) return {};
  const View view = View::of(photo.frame(), daylightSide);
  const Ground ground = lookAtGround(photo, figure, setting, 0, view);
  const cv::Mat1b known = ground.bare & (ground.labels == 0) & ~spread(ground.object, 2);
  const double count = cv::countNonZero(known);
  if (count < 0.04 * view.size.area()) return {};
  const cv::Mat3f level = logOf(ground.colour);
  const double size = std::sqrt(figure.matte()->bounds().area()) * view.scale();
  const cv::Mat3f broad = broadLevelOf(level, known, std::clamp(0.6 * size, 19.0, 35.0));
  const cv::Mat1f grey = greyOf(broad);

  double middle = (quantile(grey, known, 0.04) + quantile(grey, known, 0.96)) / 2;
  for (int round = 0; round < 4; ++round)
    middle = (cv::mean(grey, known & (grey > middle))[0] + cv::mean(grey, known & (grey <= middle))[0]) / 2;
  const cv::Mat1b lit = known & (grey > middle), dark = known & ~lit;
  const double share = cv::countNonZero(dark) / count;
  if (share < leastOfGround || 1 - share < leastOfGround / 2) return {};
  const double high = quantile(grey, lit, 0.55), low = quantile(grey, dark, 0.45), step = high - low;
  cv::Scalar mean, deviation;
  cv::meanStdDev(grey, mean, deviation, known);
  const double explained =
      share * (1 - share) * squared((cv::mean(grey, lit)[0] - cv::mean(grey, dark)[0]) / deviation[0]);

  const cv::Scalar fall = cv::mean(level, lit) - cv::mean(level, dark);
  const cv::Vec3f tint =
      cv::Vec3f(fall[0], fall[1], fall[2]) / std::max((fall[0] + fall[1] + fall[2]) / 3, 1e-3);
  const cv::Mat1f fine = greyOf(level), texture = cv::abs(fine - blurredWithin(fine, known, 3));
  const double unlike =
      std::abs(std::log((quantile(texture, lit, 0.6) + 0.02) / (quantile(texture, dark, 0.6) + 0.02)));
  if (step < leastDaylight || explained < leastTwoLevelled || cv::norm(tint - cv::Vec3f::all(1)) > 0.5 ||
      unlike > 0.7)
    return {};

  const cv::Mat1b border = spread(lit, 1) & dark;
  const cv::Mat1b between = spread(border, 12) & known & (cv::abs(grey - (high + low) / 2) < 0.3 * step);
  const double penumbra = cv::countNonZero(between) / (cv::countNonZero(border) + 10.0);
  cv::Mat1f shade(view.size);
  forEachSample(view.size, [&](int y, int x) {
    shade(y, x) = std::clamp<float>(1.2 * (high - grey(y, x)) / step - 0.1, 0, 1);
  });
  return {view, blurred(shade, 1), tint * step, penumbra >= narrowestPenumbra};
}

}  // namespace restage
