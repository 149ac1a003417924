#include "pipeline/depth/point_map.h"

#include <format>
#include <ranges>

#include "geometry/robust.h"

namespace restage {
namespace {

constexpr int samplesPerSide = 64;
constexpr size_t leastSamples = 32;
constexpr double worstMisfit =
    0.15;  // the RMS distance of the points from their pixels, as a share of those from the middle

/// What a depth model must reach on a known room.
constexpr double lensTolerance = 0.2, scaleTolerance = 2, floorTolerance = 0.06, leastFloor = 0.7;

struct Sighting {
  cv::Point2d pixel;  ///< From the middle of the picture.
  cv::Vec3d point;
};

struct Lens {
  double focal = 0;
  double misfit = 0;  ///< Squared, as a share of the pixels' own spread.
};

Lens lensFor(const std::vector<Sighting>& samples, double shift, std::optional<double> focal) {
  double rays = 0, mixed = 0, pixels = 0;
  for (const auto& [pixel, point] : samples) {
    const cv::Point2d ray = cv::Point2d(point[0], point[1]) / (point[2] + shift);
    rays += ray.dot(ray);
    mixed += ray.dot(pixel);
    pixels += pixel.dot(pixel);
  }
  const double best = focal.value_or(mixed / rays);
  return {best, (best * best * rays - 2 * best * mixed + pixels) / pixels};
}

}  // namespace

std::optional<MetricDepth> depthOfPoints(const cv::Mat3f& points, const cv::Mat1b& valid, double scale,
                                         std::optional<double> focal) {
  if (!cv::checkRange(points) || !std::isnormal(scale)) return std::nullopt;
  const cv::Point2d middle = Camera::centred(points.size(), 1).centre;
  std::vector<Sighting> samples;
  double nearest = INFINITY, usual = 0;
  for (int y = 0; y < points.rows; y += 1 + points.rows / samplesPerSide) {
    for (int x = 0; x < points.cols; x += 1 + points.cols / samplesPerSide) {
      if (valid(y, x) == 0) continue;
      samples.push_back({cv::Point2d(x, y) - middle, points(y, x)});
      nearest = std::min<double>(nearest, points(y, x)[2]);
      usual += cv::norm(points(y, x));
    }
  }
  if (samples.size() < leastSamples) return std::nullopt;
  usual /= static_cast<double>(samples.size());

  // The unknown is the logarithm of the nearest sample's depth, which keeps every sample before the camera.
  const auto shiftAt = [&](double unknown) { return usual * std::exp(unknown) - nearest; };
  double unknown = 0;
  for (const double step : {0.5, 0.05, 0.005, 0.0005}) {
    const auto misfitAt = [&](int steps) {
      return lensFor(samples, shiftAt(unknown + steps * step), focal).misfit;
    };
    unknown += step * std::ranges::min(std::views::iota(-12, 13), {}, misfitAt);
  }
  const double shift = shiftAt(unknown);
  const Lens lens = lensFor(samples, shift, focal);
  if (!(lens.focal > 0 && lens.misfit < squared(worstMisfit))) return std::nullopt;

  cv::Mat1f depth;
  cv::extractChannel(points, depth, 2);
  depth = cv::max((depth + shift) * scale, 0);
  depth.setTo(0, valid == 0);
  return MetricDepth{depth, lens.focal};
}

std::string faultOf(const MetricDepth& measured, const Camera& camera, const Plane& floor) {
  const Camera small = camera.resizedTo(measured.depth.size());
  if (const double error = measured.focal / small.focal - 1; std::abs(error) > lensTolerance)
    return std::format("its lens is off by {:.0f} %", 100 * std::abs(error));
  const cv::Range lower(small.size.height / 2, small.size.height);
  const cv::Mat1f ratios = measured.depth.rowRange(lower).mul(inverseDepthOf(floor, small).rowRange(lower));
  const double scale = quantile(valuesOf(ratios), 0.5);
  if (scale > scaleTolerance || scale < 1 / scaleTolerance)
    return std::format("its distances are {:.2f} times the true ones", scale);
  const double flat = cv::mean(cv::abs(ratios / scale - 1) < floorTolerance)[0] / 255;
  if (flat < leastFloor) return std::format("only {:.0f} % of the floor lies where it should", 100 * flat);
  return {};
}

}  // namespace restage
