#include "imaging/finish/detail.h"

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish/blur.h"

namespace restage {
namespace {

/// In pixels: the blur that parts the finest detail from the rest, that of the light, that of the light on a
/// carried object, and the neighbourhood over which two pictures are compared.
constexpr double finest = 0.8, lightBlur = 1.3, broadBlur = 6, neighbourhood = 3;
/// Keeps ratios steady near black.
constexpr float veil = 0.02F;
/// Variances below this are those of flat ground.
constexpr float flat = 4e-5F;

cv::Mat3f ratioOf(const cv::Mat3f& above, const cv::Mat3f& below) {
  return cv::Mat(cv::max(above, 0) + cv::Scalar::all(veil)) / cv::Mat(below + cv::Scalar::all(veil));
}

/// The structure term of SSIM: 1 for the same detail, 0 for unrelated detail.
cv::Mat1f agreementOf(const cv::Mat3f& picture, const cv::Mat3f& draft) {
  const auto detailOf = [](const cv::Mat3f& image) -> cv::Mat3f {
    return softened(image, finest) - softened(image, neighbourhood);
  };
  const cv::Mat3f drawn = detailOf(picture);
  const cv::Mat3f own =
      detailOf(draft).mul(ratioOf(softened(picture, neighbourhood), softened(draft, neighbourhood)));
  const auto local = [](const cv::Mat3f& products) -> cv::Mat {
    return softened(greyOf(products), neighbourhood) + flat;
  };
  return local(2 * drawn.mul(own)) / local(drawn.mul(drawn) + own.mul(own));
}

}  // namespace

Likeness likenessOf(const cv::Mat3f& picture, const cv::Mat3f& draft, const cv::Mat1b& guessed,
                    std::span<const cv::Mat1f> carried) {
  Likeness likeness{ratioOf(softened(picture, lightBlur), softened(draft, lightBlur)),
                    agreementOf(picture, draft)};
  cv::Mat1f doubt;
  softened(guessed, 1).convertTo(doubt, CV_32F, 1.0 / 255);
  forEachSample(draft.size(), [&](int y, int x) {
    float& trust = likeness.trust(y, x);
    trust = std::lerp(ramp(trust, 0.45, 0.8), ramp(trust, 0.7, 0.92), doubt(y, x));
  });
  for (const cv::Mat1f& cover : carried) {
    const cv::Mat1b inside = cover > 0.5;
    const cv::Mat3f light =
        ratioOf(blurredWithin(picture, inside, broadBlur), blurredWithin(draft, inside, broadBlur));
    // Its edge is the draft's too, which lies up to a pixel of this picture beyond the coverage.
    const cv::Mat1f near = softened(cover, 1);
    forEachSample(draft.size(), [&](int y, int x) {
      likeness.gain(y, x) += (light(y, x) - likeness.gain(y, x)) * cover(y, x);
      likeness.trust(y, x) = std::max({likeness.trust(y, x), ramp(near(y, x), 0.02, 0.2), cover(y, x)});
    });
  }
  return likeness;
}

cv::Mat3f detailLostBy(const cv::Mat3f& picture, const cv::Mat3f& draft, const cv::Mat1b& steady) {
  const cv::Mat3f detail = draft - softened(draft, finest);
  const double left = medianSize(greyOf(picture - softened(picture, finest)), steady) /
                      (medianSize(greyOf(detail), steady) + 1e-9);
  return detail * std::sqrt(std::max(0.0, 1 - left * left));
}

float grainOf(const cv::Mat3f& photo, double scale) {
  const cv::Mat1f grey = greyOf(photo);
  // Three times the median size is two standard deviations.
  return 3 * medianSize(grey - softened(grey, finest / std::clamp(scale, 0.05, 1.0)),
                        cv::Mat1b(photo.size(), 255));
}

}  // namespace restage
