#include "imaging/fill/focus.h"

namespace restage::fill {
namespace {

constexpr int mostVisits = 12'000;
constexpr size_t mostFocusProbes = 1500;
constexpr float filledTrust = 0.3F;
constexpr float clutterTrust = 0.3F;  // of clutter, when a plane is being filled
constexpr double openShare = 0.65;    // of the radius: what has been filled within it is up for change

/// The probe at `pixel`, with no weight if nothing is known there.
Probe probeAt(const Canvas& canvas, const Mosaic& mosaic, const cv::Point& pixel, bool keepsFilling) {
  Probe probe{pixel, lookAt(canvas.looks, pixel), lookAt(canvas.softLooks, pixel), canvas.trust(pixel)};
  const int owner = mosaic.ownerAt(pixel);
  if (probe.weight > 0 || !keepsFilling || !canvas.hole(pixel) || owner == Mosaic::unfilled) return probe;
  const Copy& copy = mosaic.copies()[owner];
  const cv::Point2f source = copy.source(pixel);
  return {pixel, lookBetween(canvas.looks, source) + copy.relight,
          lookBetween(canvas.softLooks, source) + copy.relight, filledTrust};
}

/// Draws probes by their weight, and more often on edges, where a mismatch shows most.
std::vector<Probe> drawn(const std::vector<Probe>& probes, cv::RNG& random) {
  std::vector<std::pair<float, size_t>> order;
  for (size_t i = 0; i < probes.size(); ++i) {
    const float edge = std::min(std::abs(probes[i].look[0] - probes[i].softLook[0]), 4.F);
    order.emplace_back(-std::log(random.uniform(1e-6F, 1.F)) / (probes[i].weight * (1 + edge)), i);
  }
  const size_t count = std::min(order.size(), mostFocusProbes);
  std::ranges::nth_element(order, order.begin() + count);
  order.resize(count);
  std::ranges::sort(order);
  std::vector<Probe> result;
  result.reserve(count);
  for (const auto& entry : order) result.push_back(probes[entry.second]);
  return result;
}

}  // namespace

Focus focusOn(const Canvas& canvas, const Mosaic& mosaic, const cv::Point& place, int radius,
              cv::RNG& random) {
  const cv::Rect area = squareRound(place, radius) & frameOf(canvas.hole.size());
  const int step = cvCeil(std::sqrt(static_cast<double>(area.area()) / mostVisits));
  Focus focus{place, radius, {}, {}};
  for (int y = area.y; y < area.br().y; y += step) {
    for (int x = area.x; x < area.br().x; x += step) {
      const cv::Point pixel(x + random(step), y + random(step));
      if (!area.contains(pixel)) continue;
      const cv::Point offset = pixel - place;
      const bool open = std::max(std::abs(offset.x), std::abs(offset.y)) < openShare * radius;
      if (canvas.hole(pixel)) focus.pixels.push_back(pixel);
      const Probe probe = probeAt(canvas, mosaic, pixel, !open);
      if (probe.weight > 0) focus.probes.push_back(probe);
    }
  }
  if (focus.pixels.empty()) return focus;
  focus.centre =
      std::ranges::min(focus.pixels, {}, [&](const cv::Point& p) { return (p - place).dot(p - place); });
  if (canvas.labels(focus.centre) != Surfaces::clutter) {
    for (Probe& probe : focus.probes)
      if (canvas.labels(probe.pixel) == Surfaces::clutter) probe.weight *= clutterTrust;
  }
  cv::randShuffle(focus.pixels, 1, &random);
  focus.probes = drawn(focus.probes, random);
  return focus;
}

}  // namespace restage::fill
