#include "imaging/shadow/measure.h"

#include <opencv2/imgproc.hpp>

#include "imaging/draft/sampling.h"
#include "imaging/shadow/levels.h"

// A proxy never has the object's true shape, so its shadow only says roughly where to look. There, a sample
// is given the density that makes its colour one that the lit ground has too, and that keeps it close to its
// neighbours'. Joints, grain and checks are colours of the lit ground, so they stay out of the shadow.
namespace restage {
namespace {

/// How common each colour is on lit ground, by its brightness and by the hue that a shadow leaves alone.
class Palette {
 public:
  Palette(const cv::Mat3f& relative, const cv::Mat1b& lit, const cv::Vec3f& tint) : tint_(tint) {
    cv::Mat1f counts = cv::Mat1f::zeros(hueBins * hueBins, greyBins);
    for (int y = 0; y < lit.rows; ++y) {
      for (int x = 0; x < lit.cols; ++x) {
        if (lit(y, x) != 0) counts(hueBin(relative(y, x)), greyBin(greyOf(relative(y, x)))) += 1;
      }
    }
    // Hue is noisy in the dark and the tint is only an estimate, so hues lend each other their counts.
    cv::Mat byHue = counts.reshape(greyBins, hueBins);
    cv::GaussianBlur(byHue, byHue, {}, 1.2, 0, cv::BORDER_REPLICATE);
    cv::GaussianBlur(counts, counts, {7, 1}, 1.0, 0, cv::BORDER_REPLICATE);
    cv::Mat1f anyHue;
    cv::reduce(counts, anyHue, 0, cv::REDUCE_SUM);
    const double total = std::max(cv::sum(anyHue)[0], 1.0);
    counts += cv::repeat(anyHue, counts.rows, 1) * 2e-4 + total * 2e-7;
    cv::log(counts / total, surprise_);
    surprise_ *= -1;
  }

  /// For each level of density, how unlike lit ground the colour is once that density is taken out.
  LevelCosts costs(const cv::Vec3f& colour) const {
    const float* row = surprise_[hueBin(colour)];
    const float grey = greyOf(colour);
    LevelCosts result;
    for (int level = 0; level < levelCount; ++level) result[level] = row[greyBin(grey + densityOf(level))];
    return result;
  }

 private:
  static constexpr int hueBins = 21;
  static constexpr int greyBins = 160;

  static float greyOf(const cv::Vec3f& colour) { return (colour[0] + colour[1] + colour[2]) / 3; }
  static int greyBin(float grey) { return std::clamp(cvRound((grey + 3) / 0.03F), 0, greyBins - 1); }
  int hueBin(const cv::Vec3f& colour) const {
    const cv::Vec3f hue = colour - tint_ * greyOf(colour);
    const auto bin = [](float value) {
      return std::clamp(cvRound(value / 0.07F) + hueBins / 2, 0, hueBins - 1);
    };
    return bin((hue[0] - hue[2]) / 2) * hueBins + bin(hue[1]);
  }

  cv::Vec3f tint_;
  cv::Mat1f surprise_;
};

cv::Mat1f morphed(const cv::Mat1f& values, int operation, double radius) {
  const int side = 2 * cvCeil(radius) + 1;
  cv::Mat1f result;
  cv::morphologyEx(values, result, operation, cv::getStructuringElement(cv::MORPH_RECT, {side, side}));
  cv::GaussianBlur(result, result, {}, std::max(0.5, radius / 3));
  return result;
}

/// The shadow's colour, from its mean over the samples that are both expected and seen to be dark.
cv::Vec3f estimateTint(const cv::Mat3f& relative, const cv::Mat1b& bare, const cv::Mat1f& expected) {
  cv::Mat1f grey;
  cv::GaussianBlur(greyOf(relative), grey, {}, 2);
  constexpr float neutralWeight = 3;
  cv::Vec3f sum = cv::Vec3f::all(neutralWeight);
  for (int y = 0; y < bare.rows; ++y) {
    for (int x = 0; x < bare.cols; ++x) {
      if (bare(y, x) != 0 && grey(y, x) < 0) sum -= relative(y, x) * std::min(expected(y, x), -grey(y, x));
    }
  }
  const float mean = (sum[0] + sum[1] + sum[2]) / 3;
  if (mean <= 0) return cv::Vec3f::all(1);
  cv::Vec3f tint;
  for (int c = 0; c < 3; ++c) tint[c] = std::clamp(sum[c] / mean, 0.65F, 1.35F);
  return tint * (3 / (tint[0] + tint[1] + tint[2]));
}

/// The densities that the true shadow may well have at each sample.
struct Latitude {
  cv::Mat1f low;
  cv::Mat1f high;
};

Latitude latitudeOf(const Expectation& expected) {
  constexpr float contactDensity = 3.5F;
  Latitude latitude{morphed(expected.density, cv::MORPH_ERODE, 0.12 * expected.size) * 0.6,
                    morphed(expected.density, cv::MORPH_DILATE, 0.12 * expected.size)};
  latitude.high = latitude.high.mul(latitude.high * 1.5 + 1.5);
  cv::Mat1f contact;
  expected.contact.convertTo(contact, CV_32F, contactDensity / 255);
  latitude.high = cv::max(latitude.high, morphed(contact, cv::MORPH_DILATE, 0.02 * expected.size));
  return latitude;
}

}  // namespace

Density measureShadow(const Ground& ground, const Expectation& expected, const Job& job) {
  constexpr float negligible = 0.08F;
  const cv::Mat3f logColour = logOf(ground.colour);
  const cv::Mat1f nearShadow =
      morphed(expected.density + expected.rivals, cv::MORPH_DILATE, 0.08 * expected.size);
  cv::Mat1b lit = ground.bare & (nearShadow < 2 * negligible);
  if (cv::countNonZero(lit) < cv::countNonZero(ground.bare) / 6) lit = ground.bare;
  cv::Mat3f faint;
  cv::merge(std::vector<cv::Mat>(3, cv::min(expected.density, 2 * negligible)), faint);
  const cv::Mat3f relative =
      logColour - litLevel(logColour + faint, ground.labels, lit, 0.35 * expected.size);
  job.check();

  Density result{.tint = estimateTint(relative, ground.bare, expected.density)};
  std::vector<std::optional<Palette>> palettes(Surfaces::clutter);
  for (int label = 0; label < Surfaces::clutter; ++label) {
    const cv::Mat1b onPlane = lit & (ground.labels == label);
    if (cv::countNonZero(onPlane) > 200) palettes[label].emplace(relative + faint, onPlane, result.tint);
  }
  job.check();

  const Latitude latitude = latitudeOf(expected);
  const auto costsAt = [&](int y, int x) {
    constexpr float drift = 0.25F;  // per unit of density away from the expected one
    constexpr float stray = 6.0F;   // the same, outside the latitude
    const float density = expected.density(y, x);
    const auto& palette = palettes[ground.labels(y, x)];
    const bool seen =
        ground.bare(y, x) != 0 && palette && expected.rivals(y, x) < std::max(2 * negligible, density);
    LevelCosts costs = seen ? palette->costs(relative(y, x)) : LevelCosts{};
    for (int level = 0; level < levelCount; ++level) {
      const float candidate = densityOf(level);
      const float outside = std::max({0.0F, latitude.low(y, x) - candidate, candidate - latitude.high(y, x)});
      costs[level] += drift * std::abs(candidate - density) + stray * outside;
    }
    return costs;
  };
  const cv::Mat1f measured = smoothestLevels(ground.view.size, costsAt, job);

  // In a faint tail the pattern of the ground outweighs the shadow, and the expected one is the better guess.
  cv::Mat1f strength;
  cv::GaussianBlur(cv::max(measured, expected.density), strength, {}, 1.5);
  result.density.create(measured.size());
  forEachSample(measured.size(), [&](int y, int x) {
    const float trust = ramp(strength(y, x), 0.5 * negligible, 2.5 * negligible);
    result.density(y, x) = std::lerp(expected.density(y, x), measured(y, x), trust);
  });
  return result;
}

}  // namespace restage
