#include "imaging/draft/glass.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "geometry/robust.h"
#include "imaging/draft/sampling.h"

namespace restage {
namespace {

constexpr int glassSide = 256;

/// The strength of the texture of `colour` where it is `known`, leaving out the few strongest edges.
float textureOf(const cv::Mat3f& colour, const cv::Mat1b& known, double size) {
  const cv::Mat1f grey = greyOf(colour);
  return quantile(cv::Mat1f(cv::abs(grey - blurredWithin(grey, known, 1 + 0.03 * size))), known, 0.6);
}

/// The share of the light from behind that comes through: by how much its texture is weakened, and no more
/// than leaves the glass itself some light.
float clearnessOf(const cv::Mat3f& through, const cv::Mat3f& behind, const cv::Mat1b& inside, double size) {
  constexpr float usual = 0.6F, noise = 0.004F;
  const float byTexture =
      (textureOf(through, inside, size) + usual * noise) / (textureOf(behind, inside, size) + noise);
  const cv::Mat1f shares = blurredWithin(greyOf(through), inside, 0.05 * size + 1) /
                           cv::max(blurredWithin(greyOf(behind), inside, 0.05 * size + 1), 1e-4);
  // Texture that the glass has not weakened is its own, and says nothing.
  const float guess = byTexture < 1 ? (byTexture + usual) / 2 : usual;
  return std::max(std::min(guess, quantile(shares, inside, 0.3)), 0.3F);
}

}  // namespace

std::shared_ptr<const Figure> asGlass(const Photo& photo, const Figure& figure, const Plate& plate) {
  const cv::Rect bounds = figure.matte()->bounds();
  const auto plateIn = [&](const View& view) {
    LinearImage image = photo.linear(bounds, view.size).clone();
    cv::Mat1b changed(view.size);
    plate.draw(view, image, changed);
    return image;
  };
  const View small = View::of(bounds, glassSide), full = View::of(bounds);
  cv::Mat3f through, behind;
  cv::cvtColor(photo.linear(bounds, small.size), through, cv::COLOR_RGBA2RGB);
  cv::cvtColor(plateIn(small), behind, cv::COLOR_RGBA2RGB);
  const cv::Mat1b inside = coverageIn(*figure.matte(), small) > 0;
  const double size = std::sqrt(cv::countNonZero(inside));
  const float clearness = clearnessOf(through, behind, inside, size);

  // The plate is only a guess at the old background. What differs from it by no more than that background's
  // own texture is taken for part of it, and dropped.
  const cv::Mat3f own =
      cv::max(interpolated(blurredWithin(through - behind * clearness, inside, 0.08 * size + 1), inside), 0);
  const cv::Mat1f grey = greyOf(behind);
  const cv::Mat1f leeway =
      2.5 * clearness * blurred(cv::abs(grey - blurred(grey, 0.08 * size + 1)), 0.08 * size + 1) +
      0.04 * grey + 0.004;

  const cv::Mat3f sheen = resample(own, small, full);
  const cv::Mat1f slack = resample(leeway, small, full);
  const LinearImage ground = plateIn(full);
  LinearImage cutout = figure.drawAtHome(full);
  forEachSample(full.size, [&](int y, int x) {
    cv::Vec4f& colour = cutout(y, x);
    const float cover = colour[3];
    if (cover <= 0) return;
    const cv::Vec3f back(ground(y, x).val);
    cv::Vec3f rest = cv::Vec3f(colour.val) / cover - back * clearness - sheen(y, x);
    rest *= ramp(cv::norm(rest, cv::NORM_INF) / slack(y, x), 1, 2.5);
    // Where it is darker than the light that comes through, it lets less through.
    const cv::Vec3f light = sheen(y, x) + rest;
    float stopped = 0;
    for (int c = 0; c < 3; ++c)
      stopped = std::clamp(-light[c] / std::max(back[c], 1e-4F), stopped, clearness);
    const cv::Vec3f kept = light + back * stopped;
    colour = cv::Vec4f(kept[0], kept[1], kept[2], 1 - clearness + stopped) * cover;
  });
  return std::make_shared<Figure>(figure.camera(), figure.matte(), figure.solid(), cutout);
}

}  // namespace restage
