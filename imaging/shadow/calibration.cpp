#include "imaging/shadow/calibration.h"

#include <algorithm>
#include <limits>

#include "core/raster.h"

namespace restage {
namespace {

std::vector<float> sortedWhere(const cv::Mat1f& density, const cv::Mat1b& seen) {
  const cv::Mat1f values = resized(density, seen.size());
  std::vector<float> list;
  for (int y = 0; y < seen.rows; ++y) {
    for (int x = 0; x < seen.cols; ++x) {
      if (seen(y, x) == 255) list.push_back(values(y, x));
    }
  }
  std::ranges::sort(list);
  return list;
}

/// How unlike two sorted lists of densities are in shape, whatever their strength and, within reason, area.
double unlikeness(const std::vector<float>& modelled, const std::vector<float>& measured) {
  double best = 1;
  for (const double area : {0.7, 0.85, 1.0, 1.2, 1.4}) {
    cv::Vec3d sums;
    for (size_t i = 0; i < measured.size(); ++i) {
      const auto j = std::min(static_cast<size_t>(static_cast<double>(i) * area), modelled.size() - 1);
      const double a = 1 - std::exp(-modelled.rbegin()[static_cast<long>(j)]);
      const double b = 1 - std::exp(-measured.rbegin()[static_cast<long>(i)]);
      sums += cv::Vec3d(a * a, a * b, b * b);
    }
    best = std::min(best, 1 - sums[1] * sums[1] / (sums[0] * sums[2] + 1e-12));
  }
  return best;
}

/// Lights close to the strongest one are parts of it, so they draw together as they shrink.
Lighting narrowed(Lighting lighting, float factor) {
  const auto strength = [](const Light& light) { return light.spread == Light::ambient ? 0 : light.share; };
  if (lighting.lights.empty()) return lighting;
  const Vec3f main = std::ranges::max(lighting.lights, {}, strength).toward;
  const auto isPart = [&](const Light& light) {
    return strength(light) > 0 && light.toward.dot(main) > 0.82F;
  };
  Vec3f middle = Vec3f::Zero();
  for (const Light& light : lighting.lights) middle += light.toward * (isPart(light) ? light.share : 0);
  for (Light& light : lighting.lights) {
    if (!isPart(light)) continue;
    light.toward = (light.toward * factor + middle.normalized() * (1 - factor)).normalized();
    light.spread *= factor;
  }
  return lighting;
}

}  // namespace

ToneCurve::ToneCurve(const std::vector<float>& modelled, const std::vector<float>& measured) {
  constexpr float leastStep = 0.06F;
  const size_t last = modelled.size() - modelled.size() / 500;
  for (size_t i = 0; i < last; ++i) {
    if (modelled[i] < knots_.back().x * 1.15F + leastStep) continue;
    knots_.emplace_back(modelled[i], std::clamp(measured[i], 0.3F * modelled[i], 2.5F * modelled[i]));
  }
}

float ToneCurve::operator()(float density) const {
  const auto above = std::ranges::upper_bound(knots_, std::max(density, 0.0F), {}, &cv::Point2f::x);
  const cv::Point2f& below = above[-1];
  if (above == knots_.end())
    return below.y + (density - below.x) / (knots_.size() > 1 ? 1 + density - below.x : 1);
  return std::lerp(below.y, above->y, (density - below.x) / (above->x - below.x));
}

Calibration calibrate(const Lighting& fitted, const std::function<cv::Mat1f(const Lighting&)>& render,
                      const cv::Mat1f& measured, const cv::Mat1b& seen) {
  const cv::Mat1b counted = resized(seen, restage::fitted(seen.size(), 160));
  const std::vector<float> wanted = sortedWhere(measured, counted);
  Calibration best{fitted};
  double least = std::numeric_limits<double>::infinity();
  for (const float narrowing : {1.0F, 0.55F, 0.3F, 0.1F}) {
    const Lighting trial = narrowed(fitted, narrowing);
    const std::vector<float> got = sortedWhere(render(trial), counted);
    const double off = unlikeness(got, wanted);
    if (off > 0.95 * least) break;
    least = off;
    best = {trial, ToneCurve(got, wanted)};
  }
  return best;
}

}  // namespace restage
