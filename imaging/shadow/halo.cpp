#include "imaging/shadow/halo.h"

#include "core/interpolate.h"
#include "geometry/robust.h"
#include "imaging/draft/sampling.h"
#include "imaging/shadow/ground.h"

// A halo fades with the distance from its object, which the marks and edges of a surface do not. So the fit
// is to slopes, with the steep ones left out: where the material changes, a halo's slope stays the same.
namespace restage {
namespace {

constexpr double workingSize = 56;  // of the object, in samples
constexpr double certainty = 1.5;   // in standard errors
constexpr float strongest = 0.6F;

struct Slopes {
  cv::Mat across;
  cv::Mat down;
};

Slopes slopesOf(const cv::Mat& values) {
  Slopes slopes;
  cv::Sobel(values, slopes.across, CV_32F, 1, 0, 3, 1. / 8);
  cv::Sobel(values, slopes.down, CV_32F, 0, 1, 3, 1. / 8);
  return slopes;
}

/// `profile` times a strength that changes slowly round the object, fitted to `logColour`.
cv::Mat3f fittedField(const cv::Mat3f& logColour, const cv::Mat1f& profile, const cv::Mat1b& usable,
                      double smoothing) {
  constexpr double window = 0.3 * workingSize;
  const Slopes seen = slopesOf(blurredWithin(logColour, usable, smoothing));
  const Slopes model = slopesOf(blurredWithin(profile, usable, smoothing));
  const cv::Mat1b inner = spread(usable, -1.5);
  cv::Mat1f steepness;
  cv::sqrt(greyOf(seen.across.mul(seen.across) + seen.down.mul(seen.down)), steepness);
  const cv::Mat1f lever = model.across.mul(model.across) + model.down.mul(model.down);
  const cv::Mat1b judged = inner & (profile > 0.05);
  cv::Mat3f halo = cv::Mat3f::zeros(profile.size());
  if (!cv::hasNonZero(judged)) return halo;

  cv::Mat1f weights;
  cv::pow(steepness / (3 * quantile(steepness, judged, 0.5) + 0.01), 4, weights);
  weights = 1 / (1 + weights);
  weights.setTo(0, ~inner);
  const auto summed = [&](const cv::Mat& values) {
    cv::Mat sum;
    cv::GaussianBlur(weighted(values, weights), sum, {}, window, 0, cv::BORDER_CONSTANT);
    return sum;
  };
  const cv::Mat3f pull = summed(weighted(seen.across, model.across) + weighted(seen.down, model.down));
  const cv::Mat1f power = summed(lever);
  const cv::Mat1f variety = summed(steepness.mul(steepness).mul(cv::Mat1f(judged) / 255));
  const cv::Mat1f energy = summed(steepness.mul(steepness).mul(lever));
  // Slopes within a smoothing's width of each other are one measurement.
  const double sharing = 2 * squared(smoothing / window);
  forEachSample(halo.size(), [&](int y, int x) {
    const cv::Vec3f& here = pull(y, x);
    const double doubt = certainty * certainty * sharing * energy(y, x) / (here.dot(here) / 3 + 1e-20);
    const double explained = here.dot(here) / 3 / (power(y, x) * variety(y, x) + 1e-20);
    const cv::Vec3f strength =
        here * (std::max(0.0, 1 - doubt) * ramp(explained, 0.15, 0.3) / (power(y, x) + 1e-7));
    halo(y, x) =
        strength * (profile(y, x) / std::max<float>(1, cv::norm(strength, cv::NORM_INF) / strongest));
  });
  return halo;
}

}  // namespace

cv::Mat3f haloOf(const LinearImage& image, const cv::Mat1b& object, const cv::Mat1b& usable, double largest) {
  const double size = std::min(largest, std::sqrt(cv::countNonZero(object)));
  const cv::Rect area = grown(cv::boundingRect(object), cvCeil(0.6 * size)) & frameOf(image.size());
  cv::Mat3f halo = cv::Mat3f::zeros(image.size());
  if (size < 8) return halo;
  const cv::Size small = fitted(area.size(), cvCeil(std::max(area.width, area.height) * workingSize / size));
  cv::Mat3f colour;
  cv::cvtColor(resized(image(area), small), colour, cv::COLOR_RGBA2RGB);
  const cv::Mat1b known = resized(usable(area), small) == 255;
  const cv::Mat1f cover = cv::Mat1f(resized(object(area), small)) / 255;
  const double scale = size * small.width / area.width;

  const cv::Mat3f logColour = logOf(colour);
  const cv::Scalar own = cv::mean(logColour, cover > 0.9) - cv::mean(logColour, known);
  const cv::Vec3f hue = cv::normalize(cv::Vec3d(own.val) - cv::Vec3d::all((own[0] + own[1] + own[2]) / 3));
  cv::Mat3f sum = cv::Mat3f::zeros(small);
  for (const double width : {0.2, 0.07}) {
    const cv::Mat1f profile = cv::min(cv::max(2.1 * blurred(cover, width * scale) - 0.04, 0), 1);
    const double smoothing = std::max(0.8, width * scale / 8);
    sum += fittedField(logColour - sum, profile, known, smoothing);
    // Joints and grain are mostly grey, so the object's hue shows through them where its brightness does not.
    cv::Mat3f tint;
    cv::transform(logColour - sum, tint, hue * hue.t());
    cv::Mat3f lent = fittedField(tint, profile, known, smoothing);
    for (cv::Vec3f& here : lent) here *= here.dot(hue) > 0 ? 0.7 : 0;
    sum += lent;
  }

  resized(sum, area.size()).copyTo(halo(area));
  return halo;
}

}  // namespace restage
