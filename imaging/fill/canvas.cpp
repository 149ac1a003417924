#include "imaging/fill/canvas.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/fill/bridges.h"
#include "imaging/fill/horizon.h"
#include "imaging/fill/rarity.h"

namespace restage::fill {
namespace {

constexpr double mostHolePixels = 70'000;
constexpr double mostPixels = 600'000;
constexpr double rimWidth = 10;  // of the known pixels that copies are matched against
constexpr float hintTrust = 0.3F;
constexpr double hintBlur = 6;      // what is coarser than this in a hint is the shadow's
constexpr float faintest = 0.012F;  // texture weaker than this, in tones, is not seen
constexpr float labelSlack = 8;     // labels come from soft depth, and are off by about this
constexpr float tintWeight = 1.2F;
constexpr float textureGain = 3;
constexpr float textureWeight = 2;

constexpr float foreignCost = 8;
constexpr float oddityCost = 1.2F;
constexpr float mostOddity = 5;
constexpr float rarityCost = 5;
constexpr float plainlyOther = 0.35F;  // a difference in look, in tones
constexpr float enlargingCost = 0.8F;  // an enlarged copy is blurred
constexpr float shrinkingCost = 0.3F;
constexpr float relightCost = 1.5F;
constexpr float textureCost = 0.5F;
const Look mostRelight(0.8F, 0.25F, 0.25F, 1e-6F);  // in tones

cv::Size canvasSize(const cv::Mat1b& hole) {
  const double share = std::min({1.0, mostHolePixels / cv::countNonZero(hole), mostPixels / hole.total()});
  return fitted(hole.size(), cvRound(std::max(hole.cols, hole.rows) * std::sqrt(share)));
}

/// The pixels at `size` that show any of `mask`.
cv::Mat1b touched(const cv::Mat1b& mask, const cv::Size& size) {
  cv::Mat1b result(size, 0);
  for (int y = 0; y < mask.rows; ++y) {
    uchar* row = result[static_cast<int>((y + 0.5) * size.height / mask.rows)];
    for (int x = 0; x < mask.cols; ++x)
      if (mask(y, x)) row[static_cast<int>((x + 0.5) * size.width / mask.cols)] = 255;
  }
  return result | (resized(mask, size) > 0);
}

cv::Mat1f distanceTo(const cv::Mat1b& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(~mask, distance, cv::DIST_L2, cv::DIST_MASK_3);
  return cv::min(distance, mask.cols + mask.rows);
}

cv::Mat1f rampOf(const cv::Mat1f& values, float low, float high) {
  return cv::min(cv::max((values - low) / (high - low), 0), 1);
}

Tones smoothTones(const Tones& seen, const Canvas& canvas) {
  for (const cv::Mat1b& known : {canvas.usable, cv::Mat1b(~canvas.hole)})
    if (cv::countNonZero(known) > 0) return interpolated(seen, known);
  return {seen.size(), cv::mean(seen)};
}

/// The hinted pixels' own pattern under the light of their surroundings.
Tones withHints(const Tones& smooth, const Tones& seen, const cv::Mat1b& hinted) {
  Tones tones = smooth.clone();
  const cv::Rect area = cv::boundingRect(hinted);
  if (area.empty()) return tones;
  const Tones pattern = seen(area) - blurredWithin(seen(area), hinted(area), hintBlur);
  cv::add(smooth(area), pattern, tones(area), hinted(area));
  return tones;
}

Looks looksOf(const Tones& tones, const cv::Mat1b& known) {
  constexpr float t = tintWeight;
  const cv::Matx44f mix(0.3F, 0.5F, 0.2F, 1, t, -t, 0, 0, -t / 2, -t / 2, t, 0, 0, 0, 0, 0);
  Looks looks;
  cv::transform(tones, looks, mix);
  cv::Mat1f brightness;
  cv::extractChannel(looks, brightness, 0);
  const cv::Mat1f detail = cv::abs(brightness - blurredWithin(brightness, known, 1.3));
  const cv::Mat1f texture = interpolated(blurredWithin(detail, known, 2.5), known);
  cv::insertChannel(cv::Mat1f(texture * textureGain), looks, 3);
  cv::GaussianBlur(looks, looks, {3, 3}, 0.6);
  return looks;
}

void describeLabels(Canvas& canvas) {
  const cv::Mat1f fromClutter = distanceTo(canvas.labels == Surfaces::clutter);
  canvas.foreign.resize(Surfaces::clutter + 1);
  canvas.labelTrust = cv::Mat1f(canvas.labels.size(), 0.F);
  const cv::Mat1b near = spread(canvas.hole, rimWidth + cellSide);
  std::vector<uchar> labels{Surfaces::clutter};
  for (size_t i = 0; i < canvas.horizons.size(); ++i) labels.push_back(static_cast<uchar>(i));
  for (const uchar label : labels) {
    const cv::Mat1b members = canvas.labels == label;
    if (cv::countNonZero(members & near) == 0) continue;
    cv::Mat1f foreign = rampOf(distanceTo(members), 0, labelSlack);
    // The foot of an object is as deep as the floor, and so carries the floor's label.
    if (label == Surfaces::clutter)
      foreign *= 0.1;
    else
      foreign = cv::max(foreign, 1 - rampOf(fromClutter, labelSlack / 2, 2 * labelSlack));
    canvas.foreign[label] = foreign;
    rampOf(distanceTo(~members), 0, 2 * labelSlack).copyTo(canvas.labelTrust, members);
  }
}

/// Carries the mean and spread of each surface's soft look into the hole.
void describeExpectations(Canvas& canvas) {
  constexpr double surroundings = 8;
  constexpr float leastTolerance = 0.5F;
  const cv::Rect area = grown(cv::boundingRect(canvas.hole), 3 * surroundings) & frameOf(canvas.hole.size());
  const Looks looks = canvas.softLooks(area);
  canvas.expected = Looks(canvas.hole.size(), cv::Vec4f());
  canvas.tolerance = Looks(canvas.hole.size(), cv::Vec4f::all(1e6F));
  for (int label = 0; label <= Surfaces::clutter; ++label) {
    const cv::Mat1f& foreign = canvas.foreign[label];
    if (foreign.empty()) continue;
    const cv::Mat1b members = canvas.labels(area) == label;
    const cv::Mat1b known = members & canvas.usable(area) & (foreign(area) < 0.5);
    if (cv::countNonZero(known) == 0) continue;
    const Looks mean = interpolated(blurredWithin(looks, known, surroundings), known);
    const Looks square = interpolated(blurredWithin(looks.mul(looks), known, surroundings), known);
    Looks deviation;
    cv::sqrt(cv::abs(square - mean.mul(mean)), deviation);
    mean.copyTo(canvas.expected(area), members);
    cv::add(deviation, cv::Scalar::all(leastTolerance), canvas.tolerance(area), members);
  }
}

std::vector<cv::Vec3f> horizonsOf(const FillTask& task, const cv::Mat1b& labels,
                                  const std::vector<Line>& lines) {
  std::vector<cv::Vec3f> horizons;
  for (size_t label = 0; label < task.planes.size(); ++label) {
    std::vector<Line> own = lines;
    std::erase_if(own, [&](const Line& line) { return labels(cv::Point(line.centre)) != label; });
    horizons.push_back(horizonOf(task.planes[label], own, task.camera.resizedTo(labels.size())));
  }
  return horizons;
}

}  // namespace

Look Canvas::relightFor(const Look& difference) const {
  return difference.min(mostRelight / contrast).max(-mostRelight / contrast);
}

std::optional<float> Canvas::cost(const Copy& copy, const cv::Point& pixel) const {
  const cv::Point source = copy.source(pixel);
  const float density = copy.density(pixel);
  if (!contains(source) || clearance(source) < (cellSide + 1) * std::max(1.F, std::sqrt(density)))
    return std::nullopt;
  const float stretch = density < 1 ? enlargingCost * (1 / density - 1) : shrinkingCost * (density - 1);
  const Look difference = lookAt(softLooks, source) + copy.relight - lookAt(expected, pixel);
  const Look deviation = difference / lookAt(tolerance, pixel);
  // A second copy of a picture on a wall is noticed at once, however well it fits.
  const float repetition = rarity(source) * remoteness(pixel) *
                           std::min(1.F, difference.matrix().norm() * contrast / plainlyOther);
  const float oddity = std::clamp(deviation.matrix().norm() - 1.5F, 0.F, mostOddity);
  return stretch + relightCost * (copy.relight * contrast / mostRelight).square().sum() +
         (1 - bridged(pixel)) * (oddityCost * oddity + rarityCost * repetition +
                                 textureCost * std::min(std::abs(deviation[3]), 2.F) +
                                 foreignCost * labelTrust(pixel) * foreign[labels(pixel)](source));
}

Canvas canvasFor(const FillTask& task, const Job& job) {
  const cv::Size size = canvasSize(task.hole);
  const Tones seen = tonesOf(resized(task.image, size));
  job.check();
  Canvas canvas;
  canvas.hole = touched(task.hole, size);
  canvas.usable = ~(canvas.hole | touched(task.forbidden, size));
  canvas.clearance =
      distanceTo(task.barred.empty() ? ~canvas.usable : ~canvas.usable | touched(task.barred, size));
  canvas.tones = smoothTones(seen, canvas);
  cv::resize(task.labels, canvas.labels, size, 0, 0, cv::INTER_NEAREST_EXACT);
  canvas.labels.setTo(Surfaces::clutter, canvas.labels >= static_cast<int>(task.planes.size()));
  const std::vector<Line> lines = findLines(canvas.tones, canvas.usable);
  canvas.horizons = horizonsOf(task, canvas.labels, lines);
  job.check();

  const cv::Mat1b hinted = canvas.hole & (resized(task.hinted, size) == 255);
  const cv::Mat1b rim = spread(canvas.hole, rimWidth) & canvas.usable;
  canvas.looks = looksOf(withHints(canvas.tones, seen, hinted), canvas.usable | hinted);
  canvas.contrast = static_cast<float>(cv::mean(canvas.looks, rim)[3]) / textureWeight + faintest;
  canvas.looks /= canvas.contrast;
  canvas.leeway = cv::Mat1f(size, 0.F);

  canvas.trust = cv::Mat1f(size, 0.F);
  canvas.trust.setTo(1, rim).setTo(hintTrust, hinted);
  job.check();
  describeLabels(canvas);
  bridgeLines(lines, canvas);
  cv::GaussianBlur(canvas.looks, canvas.softLooks, {}, 2);
  describeExpectations(canvas);
  canvas.rarity = rarityOf(canvas.softLooks * canvas.contrast, canvas.labels, canvas.usable);
  canvas.remoteness = rampOf(distanceTo(canvas.usable | hinted), 2, 2 * rimWidth);
  return canvas;
}

}  // namespace restage::fill
