#include "geometry/space/grain.h"

#include <Eigen/Cholesky>
#include <Eigen/LU>

#include "geometry/robust.h"

namespace restage::fitting {
namespace {

using Array = Eigen::ArrayXf;

/// In cycles across a swatch. Higher up, the lens and the sensor show more than the ground does.
constexpr double lowestFrequency = 2.5;
constexpr double highestFrequency = 16;
constexpr size_t fewestSwatches = 20, mostSwatches = 100;
/// The variance of the logarithm of a random texture's power, and how much more a good fit may leave.
constexpr double speckle = CV_PI * CV_PI / 6, fairMisfit = 0.15, worstMisfit = 0.4;
/// Contrasts up to which a grain may be only the noise of compression, and that of a sensor.
constexpr double compressionNoise = 2, sensorNoise = 100;
/// Noise, too, looks like grain seen from farther above than this.
constexpr double steepestPitch = 65 * degree;
/// Log likelihood for a unit of misfit on one swatch. It is far below the count of frequencies, because no
/// real ground is quite without direction.
constexpr double sureness = 25;
const Vec3 leastError(2 * degree, 2 * degree, 0.1);

/// Explains all spectra by one function of the frequency on the ground, and a blur in the picture.
class GrainFit {
 public:
  GrainFit(const std::vector<const Swatch*>& swatches, const cv::Size& frame) {
    constexpr int half = Swatch::side / 2;
    std::vector<cv::Point> bins;
    for (int y = 0; y < half; ++y)
      for (int x = y == 0 ? 1 : 1 - half; x < half; ++x)
        if (std::hypot(x, y) > lowestFrequency && std::hypot(x, y) < highestFrequency)
          bins.emplace_back(x, y);
    const auto overBins = [&](const auto& value) -> Array {
      return Array::NullaryExpr(std::ssize(bins), [&](Eigen::Index i) { return value(bins[i]); });
    };
    across_ = overBins([](const cv::Point& bin) { return 1.F * bin.x / half; });
    down_ = overBins([](const cv::Point& bin) { return 1.F * bin.y / half; });
    for (const Swatch* swatch : swatches) {
      places_.push_back(placeOf(swatch->middle, frame));
      levels_.push_back(overBins(
          [&](const cv::Point& bin) { return std::log(swatch->power(half + bin.y, half + bin.x)); }));
    }
  }

  /// The mean square that is left of the logarithms.
  double misfit(const View& view) const {
    const Vec3 up = view.up();
    const Eigen::Matrix3d axes = levelAxes(up);
    Eigen::Matrix<double, 5, 5> moments = Eigen::Matrix<double, 5, 5>::Zero();
    Eigen::Matrix<float, Eigen::Dynamic, 5> terms(across_.size(), 5);
    for (size_t i = 0; i < places_.size(); ++i) {
      const Vec3 ray(places_[i].x() / view.focal, places_[i].y() / view.focal, 1);
      const auto along = [&](int axis) -> Array {
        const Eigen::Vector3f step =
            ((axes.col(axis) - ray * axes(2, axis)) * std::max(-up.dot(ray), 0.01)).cast<float>();
        return step.x() * across_ + step.y() * down_;
      };
      const Array scale = (along(0).square() + along(2).square() + 1e-9F).log() / 2 + 2;
      terms << scale, scale.square(), scale.cube(), across_.square() + down_.square(), levels_[i];
      // Each swatch has a contrast of its own.
      terms.rowwise() -= terms.colwise().mean().eval();
      moments += terms.transpose().lazyProduct(terms).cast<double>();
    }
    const Eigen::Vector4d sums = moments.topRightCorner<4, 1>();
    return (moments(4, 4) - sums.dot(moments.topLeftCorner<4, 4>().ldlt().solve(sums))) /
           (across_.size() * std::ssize(places_));
  }

 private:
  Array across_, down_;
  std::vector<Vec3> places_;
  std::vector<Array> levels_;
};

/// The power of coarse detail.
double contrastOf(const Swatch& swatch) {
  const cv::Mat1f low = swatch.power(cv::Rect(Swatch::side / 2 - 4, Swatch::side / 2 + 1, 9, 4));
  return cv::sum(low.row(3))[0] + cv::sum(low.col(0))[0] + cv::sum(low.col(8))[0];
}

/// Leaves out those with an edge across them, such as a shadow's.
std::vector<const Swatch*> plainOnes(const std::vector<Swatch>& swatches, double usualContrast) {
  std::vector<const Swatch*> plain;
  for (size_t i = 0; i < swatches.size(); i += 1 + swatches.size() / (2 * mostSwatches))
    if (contrastOf(swatches[i]) < 2.5 * usualContrast) plain.push_back(&swatches[i]);
  return plain;
}

Eigen::Matrix3d curvatureOf(const Cost& cost, const Vec3& at, const Vec3& steps) {
  Eigen::Matrix3d curvature;
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j <= i; ++j) {
      const Vec3 a = Vec3::Unit(i) * steps[i], b = Vec3::Unit(j) * steps[j];
      curvature(i, j) = curvature(j, i) =
          (cost(at + a + b) + cost(at - a - b) - cost(at + a - b) - cost(at - a + b)) /
          (4 * steps[i] * steps[j]);
    }
  return curvature;
}

}  // namespace

Grain readGrain(const std::vector<Swatch>& swatches, const cv::Size& frame, const Job& job) {
  if (swatches.size() < fewestSwatches) return {};
  std::vector<double> contrasts(swatches.size());
  std::ranges::transform(swatches, contrasts.begin(), contrastOf);
  const double contrast = quantile(contrasts, 0.5);
  const std::vector<const Swatch*> plain = plainOnes(swatches, contrast);
  if (contrast < compressionNoise || plain.empty()) return {};

  const GrainFit fit(plain, frame);
  const Cost misfit = [&](const Eigen::VectorXd& at) {
    job.check();
    return fit.misfit(View::at(at));
  };
  const Vec3 steps(2 * degree, 2 * degree, 0.1);
  const Vec3 best = minimised(misfit, View{30 * degree, 0, 0.85}.coordinates(), 3 * steps);
  const View view = View::at(best);
  const double trust = 1 - ramp(misfit(best) - speckle, fairMisfit, worstMisfit);
  if (view.pitch > steepestPitch) return {std::nullopt, trust > 0.9 && contrast > sensorNoise};
  const Eigen::LLT<Eigen::Matrix3d> precision(curvatureOf(misfit, best, steps) * sureness *
                                              std::min(plain.size(), mostSwatches));
  if (precision.info() != Eigen::Success || view.pitch < 0 || std::abs(view.roll) > 15 * degree ||
      view.focal < 0.3 || view.focal > 3)
    return {};
  const Eigen::Matrix3d covariance =
      precision.solve(Eigen::Matrix3d::Identity()) + leastError.cwiseAbs2().asDiagonal().toDenseMatrix();
  return {ViewHint{best, covariance.inverse(), trust}};
}

}  // namespace restage::fitting
