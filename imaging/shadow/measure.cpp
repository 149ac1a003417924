#include "imaging/shadow/measure.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/shadow/levels.h"
#include "imaging/shadow/ownership.h"
#include "imaging/shadow/refine.h"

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

    // Rare colours that the ground does have, such as its joints, must be nearly as welcome as the usual
    // ones.
    cv::Mat1f own(lit.size());
    forEachSample(lit.size(), [&](int y, int x) {
      own(y, x) = surprise_(hueBin(relative(y, x)), greyBin(greyOf(relative(y, x))));
    });
    const float rare = quantile(own, lit, 0.985);
    surprise_ = surprise_ * 0.35 + cv::max(surprise_ - rare, 0) * 0.75;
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
  const cv::Mat1f near = latitude.high.clone();
  forEachSample(near.size(), [&](int y, int x) {
    // Where another object's shadow is the likelier cause of darkness, only the expected share is this one's.
    const float yielded = ramp(expected.rivals(y, x) / (near(y, x) + 0.05F), 0.7, 1.5);
    latitude.high(y, x) = std::lerp(near(y, x) * (1.5F + 1.5F * near(y, x)), expected.density(y, x), yielded);
    latitude.low(y, x) = std::min(latitude.low(y, x), latitude.high(y, x));
  });
  cv::Mat1f contact;
  expected.contact.convertTo(contact, CV_32F, contactDensity / 255);
  latitude.high = cv::max(latitude.high, morphed(contact, cv::MORPH_DILATE, 0.02 * expected.size));
  return latitude;
}

}  // namespace

Density measureShadow(const Ground& ground, const Expectation& expected, const Job& job) {
  constexpr float negligible = 0.08F;

  const cv::Mat1f nearShadow =
      morphed(expected.density + expected.rivals, cv::MORPH_DILATE, 0.08 * expected.size);
  cv::Mat1b lit = ground.bare & (nearShadow < 2 * negligible);
  if (cv::countNonZero(lit) < cv::countNonZero(ground.bare) / 6) lit = ground.bare;
  const cv::Mat3f logColour =
      withoutFinePattern(logOf(ground.colour), ground.bare, lit, 0.03 * expected.size);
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
  cv::Mat1b seen = ground.bare.clone();
  forEachSample(seen.size(),
                [&](int y, int x) { seen(y, x) = palettes[ground.labels(y, x)] ? seen(y, x) : 0; });
  const auto costsAt = [&](int y, int x) {
    constexpr float drift = 0.15F;  // per unit of density away from the expected one
    constexpr float stray = 4.0F;   // the same, outside the latitude
    const float density = expected.density(y, x);
    LevelCosts costs = seen(y, x) != 0 ? palettes[ground.labels(y, x)]->costs(relative(y, x)) : LevelCosts{};
    for (int level = 0; level < levelCount; ++level) {
      const float candidate = densityOf(level);
      const float outside = std::max({0.0F, latitude.low(y, x) - candidate, candidate - latitude.high(y, x)});
      costs[level] += drift * std::abs(candidate - density) + stray * outside;
    }
    return costs;
  };
  cv::Mat1f terraced = smoothestLevels(ground.view.size, costsAt, job);
  result.tint =
      estimateTint(relative, seen, cv::min(morphed(terraced, cv::MORPH_ERODE, 1), expected.density));
  result.foreign = foreignDarkness(
      terraced, seen, oddlyColoured(logColour, logColour - relative, seen, result.tint, 0.03 * expected.size),
      ground.object, expected);
  seen &= ~result.foreign;
  terraced.setTo(0, result.foreign);
  result.seen = seen;
  result.tint = estimateTint(relative, seen, morphed(terraced, cv::MORPH_ERODE, 1));
  // Dark patches that were not taken for the shadow must not come back through its softening.
  const cv::Mat1f most = cv::min(cv::Mat(morphed(terraced, cv::MORPH_DILATE, 4) + 0.3F),
                                 cv::Mat(cv::max(latitude.high, terraced) + negligible));
  const cv::Mat1f observed = cv::min(cv::Mat(-greyOf(relative)), most);
  const cv::Mat1f softened = softenToMatch(terraced, observed, seen, lit);
  const cv::Mat1f measured = calmed(softened, seen, 0.045 * expected.size + 0.5);
  job.check();

  // In a faint tail the pattern of the ground outweighs the shadow, and the expected one is the better guess.
  cv::Mat1f strength;
  cv::GaussianBlur(terraced, strength, {}, 0.04 * expected.size + 1);
  strength = cv::max(strength * 2, terraced);
  result.density.create(measured.size());
  forEachSample(measured.size(), [&](int y, int x) {
    const float trust =
        ramp(std::max(strength(y, x), expected.density(y, x)), 0.4 * negligible, 2 * negligible);
    result.density(y, x) = std::lerp(expected.density(y, x), measured(y, x), trust);
  });
  return result;
}

}  // namespace restage
