#include "geometry/solid/portrait.h"

#include <Eigen/Geometry>
#include <opencv2/imgproc.hpp>

#include "geometry/robust.h"

namespace restage::fitting {
namespace {

/// No point counts as farther to the side than this, in depths.
constexpr double widestSlope = 3;

Eigen::Matrix3d turnedToward(const Vec3& sight, const Vec3& up) {
  const Vec3 forward = sight.normalized();
  // Straight down, any way round is level.
  const Vec3 right = (forward.cross(up) + 1e-6 * levelAxes(up).col(0)).normalized();
  return (Eigen::Matrix3d() << right, forward.cross(right), forward).finished().transpose();
}

/// The object's bounds at depth 1 for a turned camera.
Eigen::AlignedBox2d boundsIn(const Eigen::Matrix3d& fromPhoto, const Closeup& closeup) {
  std::vector<cv::Point> outline;
  cv::findNonZero(closeup.room == 1, outline);
  Eigen::AlignedBox2d bounds;
  for (const cv::Point2d sample : outline)
    for (const cv::Point2d& side : {cv::Point2d(0.5, 0), {-0.5, 0}, {0, 0.5}, {0, -0.5}}) {
      const Vec3 ray = fromPhoto * closeup.camera.ray(sample + side);
      bounds.extend(ray.head<2>() / std::max(ray.z(), ray.head<2>().norm() / widestSlope));
    }
  return bounds;
}

Portrait framing(const Closeup& closeup) {
  const Eigen::Matrix3d first = turnedToward(closeup.middle, closeup.up);
  const Eigen::Matrix3d fromPhoto =
      turnedToward(first.transpose() * boundsIn(first, closeup).center().homogeneous(), closeup.up);
  const Eigen::AlignedBox2d bounds = boundsIn(fromPhoto, closeup);
  const double focal = Portrait::fill / bounds.sizes().maxCoeff();
  Camera camera = Camera::centred({Portrait::side, Portrait::side}, focal);
  camera.centre -= cv::Point2d(bounds.center().x(), bounds.center().y()) * focal;
  return {fromPhoto, camera, cv::Mat_<Portrait::Cell>(camera.size)};
}

}  // namespace

cv::Mat1f turned(const cv::Mat1f& image, const Camera& from, const Eigen::Matrix3d& rotation,
                 const Camera& to) {
  cv::Mat1f result(to.size);
  for (int y = 0; y < result.rows; ++y)
    for (int x = 0; x < result.cols; ++x) {
      Vec3 ray = rotation.transpose() * to.ray(cv::Point(x, y));
      ray.z() = std::max(ray.z(), 1e-3);
      result(y, x) = sampled(image, from.project(ray));
    }
  return result;
}

cv::Mat1f turnedInverseDepth(const cv::Mat1f& inverse, const Camera& from, const Eigen::Matrix3d& rotation,
                             const Camera& to) {
  const cv::Mat1f depthRatio = cv::max(inverseDepthOf({-rotation.col(2), 1}, to), 0.1);
  return turned(inverse, from, rotation, to).mul(depthRatio);
}

Portrait portraitOf(const Closeup& closeup, const cv::Mat1f& own, const Footing& footing) {
  Portrait portrait = framing(closeup);
  const Eigen::Matrix3d toPhoto = portrait.fromPhoto.transpose();
  const cv::Mat1f mask = cv::Mat1f(closeup.mask) / 255;
  const cv::Mat1f coverage = resized(
      turned(mask, closeup.camera, portrait.fromPhoto, portrait.camera.resizedTo(portrait.camera.size * 3)),
      portrait.camera.size);
  const cv::Mat1f inverse = turnedInverseDepth(own, closeup.camera, portrait.fromPhoto, portrait.camera);
  const double area = cv::sum(coverage)[0];
  const double mean = area > 0 ? inverse.dot(coverage) / area : cv::mean(inverse)[0];
  const double angle = portrait.angle(), standing = footing.touchesInView;
  const double descent = -closeup.up.dot(toPhoto.col(2));
  for (int y = 0; y < Portrait::side; ++y)
    for (int x = 0; x < Portrait::side; ++x) {
      const Vec3 point = toPhoto * portrait.camera.ray(cv::Point(x, y)) / inverse(y, x);
      const double known = closeup.quality > 0 ? coverage(y, x) : 0;
      const double nearness = (inverse(y, x) / mean - 1) / angle;
      const double height = footing.touchesInView ? footing.support->heightOf(point) * mean / angle : 0;
      portrait.cells(y, x) = cv::Vec<double, 8>(coverage(y, x), known * 2 * std::clamp(nearness, -1.0, 1.0),
                                                known * std::clamp(height, -0.5, 2.0),
                                                (2.0 * y - (Portrait::side - 1)) / Portrait::fill,
                                                2 * descent, std::min(angle, 1.2), standing, closeup.quality);
    }
  return portrait;
}

}  // namespace restage::fitting
