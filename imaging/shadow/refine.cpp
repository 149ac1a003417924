#include "imaging/shadow/refine.h"

#include <array>
#include <opencv2/imgproc.hpp>
#include <queue>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/shadow/ground.h"

namespace restage {
namespace {

/// The blend of blurs of `terraced` that follows `observed` best round each sample.
cv::Mat1f bestBlur(const cv::Mat1f& terraced, const cv::Mat1f& observed, const cv::Mat1b& seen,
                   float pattern) {
  constexpr std::array widths{0.6, 1.2, 2.2, 4.0, 7.0};
  constexpr double window = 8;
  std::array<cv::Mat1f, widths.size()> blurs;
  std::array<cv::Mat1f, widths.size()> errors;
  for (size_t i = 0; i < widths.size(); ++i) {
    blurs[i] = blurredWithin(terraced, seen, widths[i]);
    const cv::Mat1f error = cv::min(cv::abs(observed - blurs[i]), 4 * pattern + 0.2F);
    errors[i] = blurredWithin(error.mul(error), seen, window);
  }
  cv::Mat1f result(terraced.size());
  forEachSample(result.size(), [&](int y, int x) {
    float least = errors[0](y, x);
    for (const cv::Mat1f& error : errors) least = std::min(least, error(y, x));
    float sum = 0;
    float total = 0;
    for (size_t i = 0; i < widths.size(); ++i) {
      // Where the ground cannot tell them apart, a softer shadow shows fewer of the estimate's faults.
      const auto weight =
          static_cast<float>(widths[i]) * std::exp((least - errors[i](y, x)) / (0.04F * least + 1e-6F));
      sum += weight * blurs[i](y, x);
      total += weight;
    }
    result(y, x) = sum / total;
  });
  return result;
}

}  // namespace

cv::Mat1f morphed(const cv::Mat1f& values, int operation, double radius) {
  const int side = 2 * cvCeil(radius) + 1;
  cv::Mat1f result;
  cv::morphologyEx(values, result, operation, cv::getStructuringElement(cv::MORPH_RECT, {side, side}));
  cv::GaussianBlur(result, result, {}, std::max(0.5, radius / 3));
  return result;
}

cv::Mat1f continueUnseen(const cv::Mat1f& measured, const cv::Mat1b& seen, const cv::Mat1f& expected,
                         double reach) {
  cv::Mat1f result = interpolated(measured, seen);
  cv::Mat1f distance;
  cv::distanceTransform(~seen, distance, cv::DIST_L2, cv::DIST_MASK_5);
  forEachSample(seen.size(), [&](int y, int x) {
    result(y, x) = std::lerp(result(y, x), expected(y, x), ramp(distance(y, x), 0, reach));
  });
  return result;
}

cv::Mat3f withoutFinePattern(const cv::Mat3f& logColour, const cv::Mat1b& bare, const cv::Mat1b& lit,
                             double widest) {
  constexpr float quiet = 0.15F;
  constexpr int mostRadius = 6;
  // With objects taken as black, the thin line of shadow where one meets the ground is not a fine pattern.
  cv::Mat3f ground = logColour.clone();
  ground.setTo(cv::Scalar::all(-20), ~bare);
  const auto closed = [&](int radius) {
    cv::Mat3f result;
    cv::morphologyEx(ground, result, cv::MORPH_CLOSE,
                     cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * radius + 1, 2 * radius + 1}));
    logColour.copyTo(result, ~bare);
    return result;
  };
  const int largest = std::clamp(cvRound(widest), 2, mostRadius);
  const cv::Mat1b sample = lit & spread(bare, -largest - 1);
  if (!cv::hasNonZero(sample)) return logColour;
  cv::Mat3f plainest = closed(largest);
  const float pattern = quantile(greyOf(plainest - logColour), sample, 0.97);
  for (int radius = 0; radius < largest; ++radius) {
    cv::Mat3f result = closed(radius);
    if (quantile(greyOf(plainest - result), sample, 0.97) < std::max(quiet, pattern / 4)) return result;
  }
  return plainest;
}

cv::Mat1f attachedDarkness(const cv::Mat1f& darkness, const cv::Mat1b& seeds) {
  cv::Mat1f attached = cv::Mat1f::zeros(darkness.size());
  std::priority_queue<std::pair<float, int>> front;
  const auto reach = [&](const cv::Point& at, float level) {
    if (!frameOf(darkness.size()).contains(at)) return;
    level = std::min(level, darkness(at));
    if (level <= attached(at)) return;
    attached(at) = level;
    front.emplace(level, at.y * darkness.cols + at.x);
  };
  std::vector<cv::Point> starts;
  cv::findNonZero(seeds, starts);
  for (const cv::Point& start : starts) reach(start, darkness(start));
  while (!front.empty()) {
    const auto [level, index] = front.top();
    front.pop();
    const cv::Point at(index % darkness.cols, index / darkness.cols);
    for (int i = 0; i < 9; ++i) reach(at + cv::Point(i % 3 - 1, i / 3 - 1), level);
  }
  return attached;
}

cv::Mat1f softenToMatch(const cv::Mat1f& terraced, const cv::Mat1f& observed, const cv::Mat1b& seen,
                        const cv::Mat1b& lit) {
  if (!cv::hasNonZero(lit & seen)) return terraced;
  const cv::Mat1b sample = lit & seen;
  const float pattern = quantile(cv::abs(observed), sample, 0.68);
  cv::Mat1f result = bestBlur(terraced, observed, seen, pattern);

  // What is left is taken scale by scale, wherever it stands well out of the lit ground's own variation.
  // Clipping it first keeps joints and cracks out.
  const double clip = 2.5 * pattern + 0.05;
  const cv::Mat1f left = cv::min(cv::max(observed - result, -clip), clip);
  cv::Mat1f finer = blurredWithin(left, seen, 1.5);
  for (const double width : {3.0, 6.0, 12.0, 0.0}) {
    const cv::Mat1f coarser =
        width > 0 ? cv::Mat1f(blurredWithin(left, seen, width)) : cv::Mat1f::zeros(left.size());
    const cv::Mat1f band = finer - coarser;
    const float noise = quantile(cv::abs(band), sample, 0.9);
    const cv::Mat1f energy = blurredWithin(band.mul(band), seen, width > 0 ? width : 12);
    result += band.mul(cv::max(1 - (noise * noise + 1e-6F) / (energy + 1e-9F), 0));
    finer = coarser;
  }
  return cv::max(result, 0);
}

cv::Mat1f enlargedCrisply(const cv::Mat1f& density, const cv::Size& size) {
  const auto extreme = [&](int operation, double radius) -> cv::Mat1f {
    return resized(morphed(density, operation, radius), size);
  };
  const cv::Mat1f low = extreme(cv::MORPH_ERODE, 3), high = extreme(cv::MORPH_DILATE, 3);
  const cv::Mat1f wideRange = extreme(cv::MORPH_DILATE, 8) - extreme(cv::MORPH_ERODE, 8);
  cv::Mat1f result = resized(density, size);
  forEachSample(size, [&](int y, int x) {
    const float range = high(y, x) - low(y, x);
    const float abrupt = ramp(range, 0.3, 0.6) * ramp(range / (wideRange(y, x) + 1e-3F), 0.55, 0.8);
    if (abrupt > 0)
      result(y, x) = std::lerp(
          result(y, x), low(y, x) + range * ramp((result(y, x) - low(y, x)) / range, 0.15, 0.65), abrupt);
  });
  return result;
}

cv::Mat1f calmed(const cv::Mat1f& density, const cv::Mat1b& seen, double width) {
  // A guided filter that is its own guide: smooth where the variance is small, unchanged where it is large.
  constexpr float faint = 0.11F;
  cv::Mat1f result = density;
  for (const double reach : {width / 2, width}) {
    const cv::Mat1f mean = blurredWithin(result, seen, reach);
    const cv::Mat1f variance = cv::max(blurredWithin(result.mul(result), seen, reach) - mean.mul(mean), 0);
    const cv::Mat1f power = variance.mul(variance);
    const cv::Mat1f kept = power / (power + std::pow(faint, 4));
    result = mean + cv::Mat1f(blurredWithin(kept, seen, reach / 2)).mul(result - mean);
  }
  return result;
}

}  // namespace restage
