#include "imaging/finish/alignment.h"

#include <Eigen/Cholesky>
#include <optional>

#include "core/raster.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish/blur.h"

namespace restage {
namespace {

/// In pixels. The coarsest reaches across a token of a large model.
constexpr std::array<double, 5> scales{12, 6, 3, 1.5, 0.8};
constexpr int mostPoints = 12'000, fewestPoints = 40, stepsPerScale = 8;
constexpr double leastCorrelation = 0.4;
/// In pixels: no engine is farther off.
constexpr double farthest = 32;

using Affine = Eigen::Matrix<double, 2, 3>;

/// One band of detail of both pictures, which a cast leaves much as it is.
struct Band {
  cv::Mat1f guide, picture, across, down;

  Band(const cv::Mat1f& greyPicture, const cv::Mat1f& greyGuide, double scale)
      : guide(softened(greyGuide, scale) - softened(greyGuide, 2.5 * scale)),
        picture(softened(greyPicture, scale) - softened(greyPicture, 2.5 * scale)) {
    cv::Sobel(picture, across, -1, 1, 0, 1, 0.5);
    cv::Sobel(picture, down, -1, 0, 1, 1, 0.5);
  }
};

/// An affine shift of the points of one mask, on top of what has been found before.
class Fit {
 public:
  Fit(const cv::Mat1b& mask, const cv::Mat2f& places) : places_(places), bounds_(cv::boundingRect(mask)) {
    const int stride = cvCeil(std::sqrt(1.0 + 1.0 * cv::countNonZero(mask) / mostPoints) - 0.2);
    for (int y = 0; y < mask.rows; y += stride) {
      for (int x = 0; x < mask.cols; x += stride) {
        if (mask(y, x) != 0) points_.emplace_back(x, y);
      }
    }
  }

  /// Whether it has found a shift that helps.
  bool solve(std::span<const Band> bands) {
    if (std::ssize(points_) < fewestPoints) return false;
    double best = std::max(leastCorrelation, correlation(bands.back()));
    std::optional<Affine> found;
    // Coarse bands reach far, but see past a small mask to things that differ.
    for (size_t first = 0; first + 1 < bands.size(); ++first) {
      shift_.setZero();
      for (const Band& band : bands.subspan(first)) {
        for (int step = 0; step < stepsPerScale; ++step) improve(band);
      }
      if (const double match = correlation(bands.back()); match > best && reach() < farthest) {
        best = match;
        found = shift_;
      }
    }
    shift_ = found.value_or(Affine::Zero());
    return found.has_value();
  }

  cv::Point2d shiftAt(const cv::Point& pixel) const {
    const Eigen::Vector2d shift = shift_ * termsOf(pixel);
    return {shift.x(), shift.y()};
  }
  double reach() const { return shift_.colwise().norm().sum(); }

 private:
  /// From -1 to 1 across the mask, and 1.
  Eigen::Vector3d termsOf(const cv::Point& pixel) const {
    return {2.0 * (pixel.x - bounds_.x) / bounds_.width - 1, 2.0 * (pixel.y - bounds_.y) / bounds_.height - 1,
            1};
  }
  cv::Point2d placeOf(const cv::Point& pixel) const {
    return cv::Point2d(places_(pixel)[0], places_(pixel)[1]) + shiftAt(pixel);
  }

  double correlation(const Band& band) const {
    double both = 0, ours = 1e-12, theirs = 1e-12;
    for (const cv::Point& pixel : points_) {
      const double drawn = sampleLinear(band.picture, placeOf(pixel)), wanted = band.guide(pixel);
      both += drawn * wanted;
      ours += wanted * wanted;
      theirs += drawn * drawn;
    }
    return both / std::sqrt(ours * theirs);
  }

  /// A step of Lucas and Kanade's method, in which large errors count for little.
  void improve(const Band& band) {
    cv::Mat1d errors(1, static_cast<int>(points_.size()));
    for (int i = 0; i < errors.cols; ++i)
      errors(i) = band.guide(points_[i]) - sampleLinear(band.picture, placeOf(points_[i]));
    const double usual = 2 * cv::norm(errors) / std::sqrt(errors.cols) + 1e-9;
    Eigen::Matrix<double, 6, 6> normal = Eigen::Matrix<double, 6, 6>::Zero();
    Eigen::Matrix<double, 6, 1> pull = Eigen::Matrix<double, 6, 1>::Zero(), slope;
    for (int i = 0; i < errors.cols; ++i) {
      const cv::Point2d place = placeOf(points_[i]);
      const Eigen::Vector3d terms = termsOf(points_[i]);
      slope << terms * sampleLinear(band.across, place), terms * sampleLinear(band.down, place);
      const double weight = 1 / (1 + errors(i) * errors(i) / (usual * usual));
      normal += weight * slope * slope.transpose();
      pull += weight * errors(i) * slope;
    }
    // Along stripes, or on a plain wall, nothing says where to go.
    normal.diagonal().array() += 1e-3 * normal.trace() + 1e-12;
    shift_ += normal.ldlt().solve(pull).reshaped(3, 2).transpose();
  }

  const cv::Mat2f& places_;
  cv::Rect bounds_;
  std::vector<cv::Point> points_;
  Affine shift_ = Affine::Zero();
};

}  // namespace

cv::Mat3f aligned(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady,
                  std::span<const cv::Mat1f> objects) {
  std::vector<Band> bands;
  bands.reserve(scales.size());
  for (const double scale : scales) bands.emplace_back(greyOf(picture), greyOf(guide), scale);
  cv::Mat2f places(guide.size());
  forEachSample(guide.size(), [&](int y, int x) { places(y, x) = cv::Vec2i(x, y); });
  const auto follow = [&](const cv::Mat1b& mask, bool locally) {
    Fit fit(mask, places);
    if (!fit.solve(bands)) return;
    cv::Mat1f distance = cv::Mat1f::zeros(mask.size());
    if (locally) cv::distanceTransform(~mask, distance, cv::DIST_L2, cv::DIST_MASK_5);
    const double fade = 8 + 4 * fit.reach();
    forEachSample(mask.size(), [&](int y, int x) {
      places(y, x) += cv::Vec2f(cv::Point2f(fit.shiftAt({x, y}))) * (1 - ramp(distance(y, x), 2, fade));
    });
  };
  follow(steady, false);
  for (const cv::Mat1f& cover : objects) follow(spread(cover > 0.5, 1), true);
  cv::Mat3f result;
  cv::remap(picture, result, places, cv::noArray(), cv::INTER_LANCZOS4, cv::BORDER_REPLICATE);
  // What came from beyond the picture's edge, the engine never drew.
  const cv::Rect2f drawn(-0.5F, -0.5F, static_cast<float>(guide.cols), static_cast<float>(guide.rows));
  forEachSample(guide.size(), [&](int y, int x) {
    if (!drawn.contains(cv::Point2f(places(y, x)))) result(y, x) = guide(y, x);
  });
  return result;
}

}  // namespace restage
