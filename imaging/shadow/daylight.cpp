#include "imaging/shadow/daylight.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/shadow/shadow.h"

namespace restage {
namespace {

constexpr int daylightSide = 224;
/// What it takes for a shadow to be the sun's.
constexpr double leastHardness = 0.3, leastUmbra = 0.5, sunsClarity = 0.3;

}  // namespace

float Daylight::shadeOn(const Camera& camera, const Vec3& point) const {
  if (shade.empty()) return 0;
  const Vec3 lit =
      point - towardSun * (ground.heightOf(point) / std::max(0.25, towardSun.dot(ground.normal)));
  return sampleLinear(shade, view.fromPhoto(camera.project(lit.z() > point.z() / 4 ? lit : point)));
}

float Daylight::shadeOn(const Figure& figure, const Placement& placement) const {
  constexpr size_t stride = 7;
  const std::vector<Vec3>& samples = figure.samples();
  float sum = 0, count = 0;
  for (size_t i = 0; i < samples.size() && !shade.empty(); i += stride, ++count)
    sum += shadeOn(figure.camera(), placedInFront(samples[i], placement));
  return ramp(sum / std::max(count, 1.F), 0.1, 0.9);
}

cv::Vec3f Daylight::gainAt(const Vec3& point) const {
  // The phase of a matt ball, over the slant at which the sun meets the ground.
  const double phase = std::acos(std::clamp(-towardSun.dot(point.normalized()), -1.0, 1.0));
  const double facing =
      2 * (std::sin(phase) + (std::numbers::pi - phase) * std::cos(phase)) / (3 * std::numbers::pi);
  const double share = std::min(1.0, (facing + 0.1) / std::max(0.35, towardSun.dot(ground.normal)));
  return cv::Vec3f::all(1) + (strength - cv::Vec3f::all(1)) * share;
}

GroundLight::GroundLight(const Photo& photo, const Figure& figure, const Setting& setting,
                         const Shadow& shadow)
    : view_(View::of(photo.frame(), daylightSide)),
      plane_(shadow.ground),
      size_(std::sqrt(figure.matte()->bounds().area()) * view_.scale()) {
  const Ground ground = lookAtGround(photo, figure, setting, 0, view_);
  known_ = ground.bare & (ground.labels == 0) &
           ~spread(resample(shadow.seen, shadow.view, view_, cv::BORDER_CONSTANT) > 0.2, 1);
  level_ = interpolated(blurredWithin(logOf(ground.colour), known_, 1.5), known_);
}

bool GroundLight::brightens(const cv::Point2d& from, const cv::Point2d& to) const {
  cv::Mat1f grey;
  cv::GaussianBlur(greyOf(level_), grey, {}, 0.2 * size_ + 1);
  return sampleLinear(grey, view_.fromPhoto(to)) - sampleLinear(grey, view_.fromPhoto(from)) > leastUmbra;
}

Daylight GroundLight::under(const Shadow& sunny) const {
  if (sunny.hardness < leastHardness || sunny.clarity < sunsClarity) return {};
  const cv::Mat1b umbra = sunny.seen > leastUmbra / 2;
  const cv::Mat1b thrown = resample(sunny.seen, sunny.view, view_, cv::BORDER_CONSTANT) > leastUmbra / 2;
  const cv::Mat1b beside = spread(thrown, 0.3 * size_ + 3) & ~spread(thrown, 2) & known_;
  if (!cv::hasNonZero(beside)) return {};
  const float density = quantile(sunny.seen, umbra, 0.6);
  if (density < leastUmbra) return {};
  const cv::Mat1f grey = greyOf(level_);
  const cv::Scalar mean = cv::mean(level_, beside & (grey >= quantile(grey, beside, 0.4)));
  const cv::Vec3f sunlit(mean[0], mean[1], mean[2]);

  cv::Mat1f shade(view_.size);
  forEachSample(view_.size, [&](int y, int x) {
    const cv::Vec3f fall = sunlit - level_(y, x);
    const float amount = fall.dot(sunny.tint) / sunny.tint.dot(sunny.tint);
    shade(y, x) = ramp(amount / density, 0.25, 0.7) *
                  (1 - ramp(cv::norm(fall - sunny.tint * amount) / density, 0.3, 0.5));
  });
  // The dark squares of a floor are narrower than this, and so are most other things' shadows.
  const double width = 0.3 * size_ + 1;
  const cv::Mat1b broad = spread(spread(shade > 0.5, -width), width + 2);
  if (cv::countNonZero(broad & known_) < size_ * size_ / 2) return {};
  shade.setTo(0, ~broad);
  cv::GaussianBlur(shade, shade, {}, 1);
  const cv::Vec4f strength = sunny.gain(-density);
  return {view_,          shade,       plane_,    sunny.towardLight, cv::Vec3f(strength.val),
          sunny.lighting, sunny.curve, sunny.tint};
}

}  // namespace restage
