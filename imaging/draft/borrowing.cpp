#include "imaging/draft/borrowing.h"

#include <opencv2/core/eigen.hpp>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "scene/stroke.h"

namespace restage {
namespace {

/// In the logarithm of the colour: what is clearly a change between two shots, and what may be the rim of
/// one.
constexpr double clearChange = 0.12, faintChange = 0.025;

cv::Mat3f levelsOf(const LinearImage& image) {
  cv::Mat3f colour;
  cv::cvtColor(image, colour, cv::COLOR_RGBA2RGB);
  return logOf(colour + cv::Scalar::all(0.01));
}

/// `copy` in the light that `ground` has where it is `known`, which is carried smoothly over the rest.
LinearImage inLightOf(const LinearImage& ground, const cv::Mat1b& known, const LinearImage& copy,
                      double blur) {
  const cv::Mat4f floor(ground.size(), cv::Vec4f(1e-3F, 1e-3F, 1e-3F, 1e-9F));
  const cv::Mat4f gain = (cv::abs(blurredWithin(ground, known, blur)) + floor) /
                         (cv::abs(blurredWithin(copy, known, blur)) + floor);
  return cv::hasNonZero(known) ? LinearImage(copy.mul(interpolated(gain, known))) : copy;
}

/// How far two shots differ at each sample, apart from their exposure and noise.
cv::Mat1f changeBetween(const LinearImage& image, const LinearImage& clean, const cv::Mat1b& steady,
                        double blur) {
  cv::Mat3f change;
  cv::GaussianBlur(levelsOf(image) - levelsOf(clean), change, {}, blur);
  std::vector<cv::Mat1f> channels;
  cv::split(change, channels);
  cv::Mat1f largest = cv::Mat1f::zeros(image.size());
  for (const cv::Mat1f& channel : channels)
    largest = cv::max(largest, cv::Mat1f(cv::abs(channel - quantile(channel, steady, 0.5))));
  return largest;
}

cv::Mat1f distanceFrom(const cv::Mat1b& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(mask == 0, distance, cv::DIST_L2, cv::DIST_MASK_3);
  return distance;
}

/// From the pixels that `cloning` paints to those that it copies: a shift along their plane, or else in the
/// picture.
cv::Matx33d sourceMapOf(const Camera& camera, const Surfaces& surfaces, const Cloning& cloning) {
  const cv::Point2d shift = cloning.source - cloning.anchor;
  const cv::Point sample = View{frameOf(camera.size), surfaces.labels.size()}.fromPhoto(cloning.anchor);
  const uchar label =
      frameOf(surfaces.labels.size()).contains(sample) ? surfaces.labels(sample) : Surfaces::clutter;
  const Plane plane = label == Surfaces::clutter ? Plane{-Vec3::UnitZ(), 1} : surfaces.planes[label];
  const std::optional<Vec3> from = plane.hit(camera.ray(cloning.anchor)),
                            to = plane.hit(camera.ray(cloning.source));
  if (!from || !to || std::abs(std::log(to->z() / from->z())) > 1.5)
    return {1, 0, shift.x, 0, 1, shift.y, 0, 0, 1};
  cv::Matx33d slide;
  cv::eigen2cv(Eigen::Matrix3d(Eigen::Matrix3d::Identity() -
                               (*to - *from) * plane.normal.transpose() / plane.distance),
               slide);
  const cv::Matx33d lens(camera.focal, 0, camera.centre.x, 0, camera.focal, camera.centre.y, 0, 0, 1);
  return lens * slide * lens.inv();
}

}  // namespace

std::optional<LinearImage> fromCleanPlate(const FillTask& task, const LinearImage& clean,
                                          const cv::Mat1b& object, cv::Mat1b& region, const Job& job) {
  const double size = std::sqrt(cv::countNonZero(object));
  const cv::Mat1b ground = ~(task.hole | task.forbidden);
  if (!cv::hasNonZero(ground)) return clean;
  const cv::Mat1f change = changeBetween(task.image, clean, ground, 1 + 0.01 * size);
  const auto isGone = [&](const cv::Mat1b& thing) {
    return 6 * cv::countNonZero(thing & (change > clearChange)) > cv::countNonZero(thing);
  };
  if (!isGone(object)) return std::nullopt;

  // The plate may lack other things too, whose shadows are to stay.
  cv::Mat1i things;
  cv::Mat1b absent = cv::Mat1b::zeros(object.size());
  for (int count = cv::connectedComponents(task.forbidden, things), thing = 1; thing < count; ++thing) {
    job.check();
    if (const cv::Mat1b one = things == thing; isGone(one)) absent |= one;
  }
  const cv::Mat1b ours = (distanceFrom(object) < distanceFrom(absent)) & ~task.forbidden;
  cv::Mat1b changed = ((change > faintChange) & ours) | task.hole;
  std::vector<cv::Point> seeds;
  cv::findNonZero(task.hole, seeds);
  for (const cv::Point& seed : seeds) {
    if (changed(seed) == 255) cv::floodFill(changed, seed, 1);
  }
  region = ((spread(changed == 1, 2 + 0.05 * size) | region) & ours) | task.hole;
  const cv::Mat1b known =
      ~region & ~task.forbidden & ((change < faintChange) | cv::Mat1b(~ours & spread(region, 3)));
  LinearImage result = task.image.clone();
  inLightOf(task.image, known, clean, 2 + 0.02 * size).copyTo(result, region);
  for (const Remnant& remnant : task.remnants) {
    if (cv::hasNonZero(absent(remnant.certain.bounds()) & remnant.certain.pixels))
      complete(task, remnant, result, job);
  }
  return result;
}

std::shared_ptr<const Plate> cloned(const Photo& photo, const Camera& camera, const Surfaces& surfaces,
                                    const Cloning& cloning,
                                    const std::vector<std::shared_ptr<const Plate>>& under) {
  const auto read = [&](const cv::Rect& area) {
    LinearImage image = photo.linear(area).clone();
    cv::Mat1b changed(area.size());
    for (const auto& plate : under) plate->draw(View::of(area), image, changed);
    return image;
  };
  const double radius = cloning.stroke.radius;
  const cv::Rect area = grown(boundsOf(cloning.stroke), 4 + cvRound(0.2 * radius)) & photo.frame();
  if (area.empty()) return nullptr;
  cv::Mat1b cover = cv::Mat1b::zeros(area.size());
  paint(cover, area, cloning.stroke);
  const cv::Mat1f inset = distanceFrom(cover < 128);

  const cv::Matx33d map = sourceMapOf(camera, surfaces, cloning);
  cv::Mat2f places(area.size());
  forEachSample(area.size(), [&](int y, int x) {
    const cv::Vec3d source = map * cv::Vec3d(area.x + x, area.y + y, 1);
    const double scale = 1 / std::max(source[2], 1e-3);
    places(y, x) = cv::Vec2d(std::clamp(source[0] * scale, 0.0, camera.size.width - 1.0),
                             std::clamp(source[1] * scale, 0.0, camera.size.height - 1.0));
  });
  const cv::Rect source =
      grown(cv::boundingRect(places.reshape(2, static_cast<int>(places.total()))), 4) & photo.frame();
  const cv::Matx33d crop(1, 0, -source.x, 0, 1, -source.y, 0, 0, 1),
      place(1, 0, area.x, 0, 1, area.y, 0, 0, 1);
  LinearImage image = read(area), copy;
  cv::warpPerspective(read(source), copy, crop * map * place, area.size(),
                      cv::INTER_CUBIC | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  if (cloning.heals) copy = inLightOf(image, cover == 0, copy, 1 + 0.1 * radius);
  const double softness = 1 + (cloning.heals ? 0.15 : 0.4) * radius;
  forEachSample(area.size(), [&](int y, int x) {
    image(y, x) += (copy(y, x) - image(y, x)) * ramp(inset(y, x), 0, softness);
  });
  return std::make_shared<Plate>(Pyramid(image, View::of(area)),
                                 Pyramid(cv::Mat1b(inset > 0), View::of(area)));
}

}  // namespace restage
