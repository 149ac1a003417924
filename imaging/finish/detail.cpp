#include "imaging/finish/detail.h"

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish/blur.h"

namespace restage {
namespace {

/// In pixels: the blur that parts the finest detail from the rest, and that of the light on ground and on
/// objects.
constexpr double finest = 0.8, lightBlur = 2, objectBlur = 3;
/// Keeps ratios steady near black.
constexpr float veil = 0.02F;
/// Variances below this are those of flat ground.
constexpr float flat = 4e-5F;

cv::Mat3f ratioOf(const cv::Mat3f& above, const cv::Mat3f& below) {
  return cv::Mat(cv::max(above, 0) + cv::Scalar::all(veil)) / cv::Mat(below + cv::Scalar::all(veil));
}

/// The structure term of SSIM, for detail from `scale` to four times that: 1 for the same, 0 for unrelated.
cv::Mat1f agreementOf(const cv::Mat3f& picture, const cv::Mat3f& draft, double scale) {
  const cv::Mat3f broadPicture = softened(picture, 4 * scale), broadDraft = softened(draft, 4 * scale);
  const cv::Mat3f drawn = softened(picture, scale) - broadPicture;
  const cv::Mat3f own = (softened(draft, scale) - broadDraft).mul(ratioOf(broadPicture, broadDraft));
  const auto local = [&](const cv::Mat3f& products) -> cv::Mat {
    return softened(greyOf(products), 1.5 + scale) + flat;
  };
  return local(2 * drawn.mul(own)) / local(drawn.mul(drawn) + own.mul(own));
}

}  // namespace

Likeness likenessOf(const cv::Mat3f& picture, const cv::Mat3f& draft, const cv::Mat1f& guessed,
                    const cv::Mat1f& object) {
  const cv::Mat1f fine = agreementOf(picture, draft, finest), broad = agreementOf(picture, draft, 2 * finest);
  const cv::Mat1b inside = object > 0.5;
  const cv::Mat3f onObject =
      ratioOf(blurredWithin(picture, inside, objectBlur), blurredWithin(draft, inside, objectBlur));
  Likeness likeness{ratioOf(softened(picture, lightBlur), softened(draft, lightBlur)),
                    cv::Mat1f(draft.size()), cv::Mat1f(draft.size())};
  const cv::Mat3f left = softened(picture - draft.mul(likeness.gain), finest);
  // An object's outline is the engine's, which has drawn all that lies round it to fit.
  const cv::Mat1f deep = softened(object, 1.5);
  forEachSample(draft.size(), [&](int y, int x) {
    const float within = ramp(deep(y, x), 0.85, 0.98) * (1 - guessed(y, x));
    const float onGround = std::lerp(ramp(fine(y, x), 0.45, 0.8), ramp(fine(y, x), 0.7, 0.92), guessed(y, x));
    likeness.trust(y, x) = std::max(onGround, within * ramp(broad(y, x), 0.4, 0.7));
    likeness.gain(y, x) += (onObject(y, x) - likeness.gain(y, x)) * within;
    likeness.novelty(y, x) =
        std::max(1 - likeness.trust(y, x), (1 - within) * ramp(cv::norm(left(y, x)), 0.015, 0.04));
  });
  return likeness;
}

cv::Mat1f roughnessOf(const cv::Mat3f& picture, const cv::Mat3f& draft) {
  const auto roughness = [](const cv::Mat3f& image) -> cv::Mat {
    const cv::Mat1f grey = softened(greyOf(image), finest);
    cv::Mat1f size = softened(cv::abs(grey - softened(grey, 2 * finest)), 1);
    // An edge is no roughness, and is narrow enough for this to take it away.
    cv::morphologyEx(size, size, cv::MORPH_OPEN, cv::Mat1b::ones(9, 9));
    return softened(size, 1) + 5e-4;
  };
  return cv::min(roughness(picture) / roughness(draft), 1);
}

double softnessOf(const cv::Mat3f& picture, const cv::Mat3f& draft, const cv::Mat1b& steady) {
  const auto bandOf = [](const cv::Mat1f& grey) -> cv::Mat1f { return grey - softened(grey, 3); };
  const cv::Mat1f drawn = bandOf(greyOf(picture)), own = bandOf(greyOf(draft));
  return std::ranges::min({0.1, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0}, {}, [&](double blur) {
    return cv::norm(drawn, softened(own, blur), cv::NORM_L2, steady);
  });
}

float grainOf(const cv::Mat3f& photo, double scale) {
  const cv::Mat1f grey = greyOf(photo);
  // Three times the median size is two standard deviations.
  return 3 * medianSize(grey - softened(grey, finest / std::clamp(scale, 0.05, 1.0)),
                        cv::Mat1b(photo.size(), 255));
}

}  // namespace restage
