#include "geometry/solid/body.h"

#include <Eigen/Geometry>

#include "core/interpolate.h"
#include "geometry/robust.h"
#include "geometry/solid/box.h"
#include "geometry/solid/network.h"

namespace restage::fitting {
namespace {

/// Added to the guessed heading, it turns the box of a round thing toward the camera.
constexpr double frontalBias = 0.1;
constexpr double smoothing = 1;  // In the portrait's cells.

/// The guess in the photo's frame, with its foot at depth 1 of the portrait's.
Body unframed(const Guess& guess, const Portrait& portrait, const Closeup& closeup) {
  const Eigen::Matrix3d toPhoto = portrait.fromPhoto.transpose();
  cv::Mat1f coverage;
  cv::extractChannel(portrait.cells, coverage, 0);
  const cv::Mat1f nearness = blurred(interpolated(guess.nearness, coverage > 0.05), smoothing);
  const cv::Mat1f inverse = cv::max(1 + portrait.angle() * nearness, 0.2);

  const double yaw = std::atan2(guess.heading.y, guess.heading.x + frontalBias) / 4;
  const double stretch = guess.stretch.dot({std::cos(2 * yaw), std::sin(2 * yaw)});
  const Vec3 size = Vec3(guess.meanSide + stretch, guess.height, guess.meanSide - stretch).cwiseMax(0.01) *
                    portrait.angle();
  const cv::Point2d middle = cv::Point2d(Portrait::side - 1, Portrait::side - 1) / 2;
  const Vec3 foot = toPhoto * portrait.camera.ray(middle + guess.foot * Portrait::fill);
  const Vec3 right = Eigen::AngleAxisd(yaw, closeup.up) * toPhoto.col(0);
  return {turnedInverseDepth(inverse, portrait.camera, toPhoto, closeup.camera),
          {foot + closeup.up * size.y() / 2, size,
           (Eigen::Matrix3d() << right, closeup.up, right.cross(closeup.up)).finished()}};
}

/// `body` where its foot is on `support`, or nearer if more than a sliver of it would then lie below.
Body planted(const Body& body, const Closeup& closeup, const Plane& support) {
  const cv::Mat1f level = inverseDepthOf(support, closeup.camera);
  const double byFoot = -support.normal.dot(body.box.foot()) / support.distance;
  const double byOutline = quantile(valuesOf(level / body.inverse, closeup.mask), 0.995);
  Body result = body.scaled(1 / std::max(byFoot, byOutline));
  result.inverse = cv::max(result.inverse, level);
  return result;
}

/// The box of `body`, changed to hold all that is seen of it and to reach down to `support`.
Box enclosing(const Body& body, const Closeup& closeup, const std::optional<Plane>& support) {
  const Box& box = body.box;
  std::vector<cv::Point> samples;
  cv::findNonZero(closeup.mask, samples);
  Eigen::AlignedBox3d seen;
  for (const cv::Point& sample : samples)
    seen.extend(box.axes.transpose() * (closeup.camera.ray(sample) / body.inverse(sample) - box.center));
  const double sample = box.center.z() / closeup.camera.focal;
  // Widened evenly, since the foot is guessed better than any one side.
  const Vec3 half = (box.size / 2).cwiseMax(seen.min().cwiseAbs().cwiseMax(seen.max().cwiseAbs()));
  const double bottom =
      support ? -support->heightOf(box.center) : std::min(seen.min().y(), -half.y() / 2) - sample / 2;
  const double top = std::max(seen.max().y() + sample / 2, bottom + sample);
  return squaredUp(
      {box.center + closeup.up * (top + bottom) / 2, {2 * half.x(), top - bottom, 2 * half.z()}, box.axes});
}

}  // namespace

Body bodyOf(const Closeup& closeup, const cv::Mat1f& own, const Footing& footing) {
  const Portrait portrait = portraitOf(closeup, own, footing);
  Body body = unframed(guessShape(portrait), portrait, closeup);
  body = footing.touchesInView
             ? planted(body, closeup, *footing.support)
             : body.scaled(cv::mean(body.inverse, closeup.mask)[0] / cv::mean(own, closeup.mask)[0]);
  body.inverse = interpolated(body.inverse, closeup.mask);
  body.box = enclosing(body, closeup, footing.support);
  return body;
}

}  // namespace restage::fitting
