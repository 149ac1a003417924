#include "imaging/finish/alignment.h"

#include <Eigen/Cholesky>
#include <optional>

#include "core/interpolate.h"
#include "core/raster.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish/blur.h"

namespace restage {
namespace {

/// In pixels. The coarsest reaches across a token of a large model.
constexpr std::array<double, 5> scales{12, 6, 3, 1.5, 0.8};
constexpr size_t firstLocalScale = 2;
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

/// An affine shift of the points of one mask, from the guide to the picture.
class Fit {
 public:
  explicit Fit(const cv::Mat1b& mask) : bounds_(cv::boundingRect(mask)) {
    const int stride = cvCeil(std::sqrt(1.0 + 1.0 * cv::countNonZero(mask) / mostPoints) - 0.2);
    for (int y = 0; y < mask.rows; y += stride) {
      for (int x = 0; x < mask.cols; x += stride) {
        if (mask(y, x) != 0) points_.emplace_back(x, y);
      }
    }
  }

  /// Leaves no shift unless one helps.
  void solve(std::span<const Band> bands) {
    if (std::ssize(points_) < fewestPoints) return;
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
  }

  cv::Point2d shiftAt(const cv::Point& pixel) const {
    const Eigen::Vector2d shift = shift_ * termsOf(pixel);
    return {shift.x(), shift.y()};
  }

 private:
  double reach() const { return shift_.colwise().norm().sum(); }

  /// From -1 to 1 across the mask, and 1.
  Eigen::Vector3d termsOf(const cv::Point& pixel) const {
    return {2.0 * (pixel.x - bounds_.x) / bounds_.width - 1, 2.0 * (pixel.y - bounds_.y) / bounds_.height - 1,
            1};
  }
  cv::Point2d placeOf(const cv::Point& pixel) const { return cv::Point2d(pixel) + shiftAt(pixel); }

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

  cv::Rect bounds_;
  std::vector<cv::Point> points_;
  Affine shift_ = Affine::Zero();
};

std::vector<Band> bandsOf(const cv::Mat3f& picture, const cv::Mat3f& guide) {
  const cv::Mat1f greyPicture = greyOf(picture), greyGuide = greyOf(guide);
  std::vector<Band> bands;
  bands.reserve(scales.size());
  for (const double scale : scales) bands.emplace_back(greyPicture, greyGuide, scale);
  return bands;
}

/// A step of the same method at each pixel, by what its neighbourhood shows within `mask`.
void refine(cv::Mat2f& flow, const Band& band, double scale, const cv::Mat1f& mask) {
  const cv::Mat1f weight = shifted(mask, flow, cv::INTER_LINEAR),
                  guide = shifted(band.guide, flow, cv::INTER_LINEAR);
  const cv::Mat1f error = band.picture - guide;
  cv::Mat1f across, down;
  cv::Sobel(guide, across, -1, 1, 0, 1, 0.5);
  cv::Sobel(guide, down, -1, 0, 1, 1, 0.5);
  const auto local = [&](const cv::Mat1f& a, const cv::Mat1f& b) -> cv::Mat1f {
    return softened(a.mul(b).mul(weight), 2 + 2 * scale);
  };
  const cv::Mat1f xx = local(across, across), xy = local(across, down), yy = local(down, down);
  const cv::Mat1f xe = local(across, error), ye = local(down, error), ee = local(error, error);
  forEachSample(flow.size(), [&](int y, int x) {
    // What no shift explains holds the step back.
    const auto damping = static_cast<float>(ee(y, x) / (scale * scale) + 1e-7);
    flow(y, x) += cv::Matx22f(xx(y, x) + damping, xy(y, x), xy(y, x), yy(y, x) + damping)
                      .solve(cv::Vec2f(xe(y, x), ye(y, x)), cv::DECOMP_LU);
  });
  flow = softened(flow, 1.5);
}

}  // namespace

cv::Mat2f driftOf(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady) {
  Fit fit(steady);
  fit.solve(bandsOf(picture, guide));
  cv::Mat2f drift(guide.size());
  forEachSample(drift.size(), [&](int y, int x) { drift(y, x) = cv::Point2f(fit.shiftAt({x, y})); });
  return drift;
}

cv::Mat2f flowOf(const cv::Mat3f& picture, const cv::Mat3f& guide, std::span<const cv::Mat1b> objects) {
  cv::Mat2f flow = cv::Mat2f::zeros(guide.size());
  if (objects.empty()) return flow;
  const std::vector<Band> bands = bandsOf(picture, guide);
  cv::Mat1f all = cv::Mat1f::zeros(guide.size());
  cv::Mat1b known = cv::Mat1b::zeros(guide.size());
  for (const cv::Mat1b& object : objects) {
    Fit fit(object);
    fit.solve(bands);
    all.setTo(1, object);
    std::vector<cv::Point> pixels;
    cv::findNonZero(object, pixels);
    for (const cv::Point& pixel : pixels) {
      const cv::Point there = cv::Point2d(pixel) + fit.shiftAt(pixel);
      if (!frameOf(guide.size()).contains(there)) continue;
      flow(there) = cv::Point2f(-fit.shiftAt(pixel));
      known(there) = 255;
    }
  }
  flow = interpolated(flow, known);
  for (size_t i = firstLocalScale; i < scales.size(); ++i) {
    for (int step = 0; step < stepsPerScale; ++step) refine(flow, bands[i], scales[i], all);
  }
  // Resampling softens, so a shift too small to matter is none.
  forEachSample(flow.size(), [&](int y, int x) { flow(y, x) *= ramp(cv::norm(flow(y, x)), 0.25, 0.6); });
  return flow;
}

cv::Mat shifted(const cv::Mat& image, const cv::Mat2f& shift, int interpolation, int border) {
  cv::Mat result;
  cv::remap(image, result, shift, cv::noArray(), interpolation | cv::WARP_RELATIVE_MAP, border);
  return result;
}

}  // namespace restage
