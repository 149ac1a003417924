#include "imaging/shadow/reflection.h"

#include <Eigen/Cholesky>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"

namespace restage {
namespace {

Placement mirrored(const Placement& placement, const Plane& support) {
  const Eigen::Matrix3d mirror =
      Eigen::Matrix3d::Identity() - 2 * support.normal * support.normal.transpose();
  return {placement.from, placement.to - 2 * support.heightOf(placement.to) * support.normal, placement.scale,
          mirror * placement.shape};
}

double sizeOf(const Figure& figure, const Placement& placement) {
  return std::sqrt(figure.matte()->bounds().area()) * placement.magnification();
}

/// The mirror image, sharp at the support and blurred more with height, as a rough surface gives it.
LinearImage mirrorImage(const Figure& figure, const Placement& placement, const View& view, double blur) {
  const Plane& support = *figure.solid().support;
  const Layer layer = figure.draw(mirrored(placement, support), view);
  const double width = blur * sizeOf(figure, placement) * view.scale();
  const double height = figure.solid().box.size.norm() * placement.scale;
  LinearImage low = layer.image.clone();
  LinearImage high(view.size);
  forEachSample(view.size, [&](int y, int x) {
    const Vec3 point = figure.camera().ray(view.toPhoto(cv::Point(x, y))) * std::min(layer.depth(y, x), 1e6F);
    high(y, x) = low(y, x) * ramp(-support.heightOf(point) / height, 0, 0.5);
    low(y, x) -= high(y, x);
  });
  cv::GaussianBlur(low, low, {}, 0.6 * width + 0.3, 0, cv::BORDER_CONSTANT);
  cv::GaussianBlur(high, high, {}, 1.6 * width + 0.3, 0, cv::BORDER_CONSTANT);
  return low + high;
}

/// The same for the whole of the reflection, whatever part of it is looked at, so that tiles meet.
View wholeView(const cv::Rect2d& reach, double blur) {
  return View::of(enclosing(reach), blur > 0.03 ? 128 : 256);
}

/// Fits `observed` = strength * (colour - alpha * displaced) on the `used` samples. Returns the share of
/// its variation that the object's colours explain.
double fit(const cv::Mat3f& observed, const cv::Mat4f& image, const cv::Mat1b& used, Reflection& reflection) {
  Eigen::Matrix4d normal = Eigen::Matrix4d::Identity() * 1e-6;
  Eigen::Vector4d goal = Eigen::Vector4d::Zero();
  double total = 1e-9;
  for (int y = 0; y < used.rows; ++y) {
    for (int x = 0; x < used.cols; ++x) {
      for (int c = 0; c < 3 && used(y, x) != 0; ++c) {
        Eigen::Vector4d terms = Eigen::Vector4d::Zero();
        terms[3] = image(y, x)[c];
        terms[c] = -image(y, x)[3];
        normal += terms * terms.transpose();
        goal += terms * observed(y, x)[c];
        total += observed(y, x)[c] * observed(y, x)[c];
      }
    }
  }
  // An object of one colour cannot tell its own light from what it displaces, which is mostly grey.
  const double grey = 0.02 * normal(0, 0);
  normal.topLeftCorner<3, 3>() += grey * (Eigen::Matrix3d::Identity() - Eigen::Matrix3d::Constant(1.0 / 3));
  const Eigen::Vector4d shares = normal.ldlt().solve(goal);
  if (shares[3] < 0.01 || shares[3] > 0.6) return 0;
  reflection.strength = static_cast<float>(shares[3]);
  for (int c = 0; c < 3; ++c) reflection.displaced[c] = static_cast<float>(shares[c] / shares[3]);
  return cv::checkRange(reflection.displaced, true, nullptr, -0.1, 1.5) ? shares.dot(goal) / total : 0;
}

}  // namespace

cv::Rect2d Reflection::reach(const Figure& figure, const Placement& placement) const {
  if (strength == 0 || !figure.solid().support) return {};
  const double margin = (4 * blur + 0.05) * sizeOf(figure, placement) + 2;
  const cv::Rect2d image = figure.bounds(mirrored(placement, *figure.solid().support));
  return (image - cv::Point2d(margin, margin) + cv::Size2d(2 * margin, 2 * margin)) &
         cv::Rect2d(grown(frameOf(figure.camera().size), figure.camera().size.height / 4));
}

cv::Mat3f Reflection::draw(const Figure& figure, const Placement& placement, const View& view) const {
  const cv::Rect2d area = reach(figure, placement);
  if (area.empty()) return cv::Mat3f::zeros(view.size);
  const View whole = wholeView(area, blur);
  const cv::Matx34f added(1, 0, 0, -displaced[0], 0, 1, 0, -displaced[1], 0, 0, 1, -displaced[2]);
  cv::Mat3f light;
  cv::transform(mirrorImage(figure, placement, whole, blur), light, added * strength);
  return resample(light, whole, view, cv::BORDER_CONSTANT);
}

Reflection findReflection(const Photo& photo, const Figure& figure, const Setting& setting,
                          const cv::Mat1f& shade, const View& shadeView) {
  constexpr double leastExplained = 0.3;
  if (!figure.solid().support) return {};
  const Placement home = figure.placed({});
  const cv::Rect area = enclosing(Reflection{1, 0.07}.reach(figure, home)) & photo.frame();
  if (area.empty()) return {};
  const View view = View::of(area, 128);
  const Ground ground = lookAtGround(photo, figure, setting, 0, view);
  const cv::Mat1b used = ground.bare & (ground.labels == 0) & ~spread(ground.object, 2) &
                         (resample(shade, shadeView, view, cv::BORDER_CONSTANT) < 0.2);
  if (cv::countNonZero(used) < used.size().area() / 12) return {};

  // Only what is about the size of the object's parts counts: finer is pattern, and coarser is lighting.
  const double size = sizeOf(figure, home) * view.scale();
  const auto band = [&](const cv::Mat& values) -> cv::Mat {
    return blurredWithin(values, used, 0.03 * size + 0.5) - blurredWithin(values, used, 0.35 * size);
  };
  const cv::Mat3f observed = band(ground.colour);
  Reflection best;
  double most = leastExplained;
  for (const double blur : {0.012, 0.04, 0.11}) {
    Reflection trial{.blur = blur};
    const double explained = fit(observed, band(mirrorImage(figure, home, view, blur)), used, trial);

    if (explained > most) std::tie(most, best) = std::pair{explained, trial};
  }
  return best;
}

}  // namespace restage
