#include "imaging/finish/colour.h"

#include <Eigen/Cholesky>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish/blur.h"

namespace restage {
namespace {

constexpr int termCount = 7;
using Terms = Eigen::Matrix<double, termCount, 1>;
using Cast = Eigen::Matrix<double, termCount, 3>;

/// Per sample: how firmly each term is held at zero. An offset is free; the others must earn their keep,
/// since the edit may hold colours that the rest of the window does not.
const Terms stiffness{1e-9, 2e-5, 2e-5, 2e-5, 2e-5, 2e-5, 2e-5};

Terms termsOf(const cv::Vec3f& colour) {
  const Eigen::Array3d centred = Eigen::Array3d(colour[0], colour[1], colour[2]) - 0.5;
  return (Terms() << 1, centred, centred.square()).finished();
}

}  // namespace

cv::Mat3f withoutCast(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady) {
  const cv::Mat3f drawn = softened(picture, 1.5), lacking = softened(guide, 1.5) - drawn;
  Cast cast = Cast::Zero();
  // Ever less is put up with, so that a shadow which the engine has added drops out.
  for (const double tolerance : {1.0, 0.05, 0.02, 0.01, 0.01}) {
    Eigen::Matrix<double, termCount, termCount> normal = Eigen::Matrix<double, termCount, termCount>::Zero();
    Cast pull = Cast::Zero();
    for (int y = 0; y < guide.rows; y += 2) {
      for (int x = 0; x < guide.cols; x += 2) {
        if (steady(y, x) == 0) continue;
        const Terms terms = termsOf(drawn(y, x));
        const Eigen::RowVector3d wanted = Eigen::RowVector3f(lacking(y, x).val).cast<double>();
        const double weight =
            1 / (1 + (wanted - terms.transpose() * cast).squaredNorm() / (tolerance * tolerance));
        normal += weight * terms * terms.transpose();
        pull += weight * terms * wanted;
      }
    }
    normal.diagonal() += stiffness * (normal(0, 0) + 1);
    cast = normal.ldlt().solve(pull);
  }
  cv::Mat3f result = picture.clone();
  forEachSample(result.size(), [&](int y, int x) {
    const Eigen::Vector3f added = (cast.transpose() * termsOf(picture(y, x))).cast<float>();
    for (int c = 0; c < 3; ++c) {
      // A channel that the cast has clipped would come back too dark, and tint the highlights.
      const float corrected = picture(y, x)[c] + added[c];
      result(y, x)[c] = corrected + ramp(picture(y, x)[c], 0.95, 0.99) * std::max(0.F, guide(y, x)[c] - corrected);
    }
  });
  return result;
}

cv::Mat3f levelled(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady) {
  return picture + interpolated(blurredWithin(guide - picture, steady, 6), steady);
}

}  // namespace restage
