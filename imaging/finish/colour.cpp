#include "imaging/finish/colour.h"

#include <Eigen/Cholesky>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish/blur.h"

namespace restage {
namespace {

/// For each channel, the weights of an offset, a slope and a bend. Channels are not mixed: the edit may hold
/// colours that the rest of the window does not, and a freer model goes wild on those.
using Cast = Eigen::Matrix3d;

/// Per sample: how firmly each of the three is held at zero.
const Eigen::Vector3d stiffness{1e-9, 1e-4, 2e-4};

/// A column for each channel.
Eigen::Matrix3d termsOf(const cv::Vec3f& colour) {
  const Eigen::RowVector3d centred = Eigen::RowVector3d(colour[0], colour[1], colour[2]).array() - 0.5;
  return (Eigen::Matrix3d() << Eigen::RowVector3d::Ones(), centred, centred.cwiseAbs2()).finished();
}

Eigen::RowVector3d addedBy(const Cast& cast, const Eigen::Matrix3d& terms) {
  return cast.cwiseProduct(terms).colwise().sum();
}

}  // namespace

cv::Mat3f withoutCast(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady) {
  const cv::Mat3f drawn = softened(picture, 1.5), lacking = softened(guide, 1.5) - drawn;
  Cast cast = Cast::Zero();
  // Ever less is put up with, so that what the engine has added drops out.
  for (const double tolerance : {0.1, 0.05, 0.03, 0.02, 0.02}) {
    std::array<Eigen::Matrix3d, 3> normals;
    normals.fill(Eigen::Matrix3d::Zero());
    Cast pull = Cast::Zero();
    for (int y = 0; y < guide.rows; y += 2) {
      for (int x = 0; x < guide.cols; x += 2) {
        if (steady(y, x) == 0) continue;
        const Eigen::Matrix3d terms = termsOf(drawn(y, x));
        const Eigen::RowVector3d wanted = Eigen::RowVector3f(lacking(y, x).val).cast<double>();
        const double weight =
            std::pow(1 + (wanted - addedBy(cast, terms)).squaredNorm() / (tolerance * tolerance), -2);
        for (int c = 0; c < 3; ++c) normals[c] += weight * terms.col(c) * terms.col(c).transpose();
        pull += weight * terms * wanted.asDiagonal();
      }
    }
    for (int c = 0; c < 3; ++c) {
      normals[c].diagonal() += stiffness * (normals[c](0, 0) + 1);
      cast.col(c) = normals[c].ldlt().solve(pull.col(c));
    }
  }
  cv::Mat3f result = picture.clone();
  forEachSample(result.size(), [&](int y, int x) {
    const Eigen::RowVector3f added = addedBy(cast, termsOf(picture(y, x))).cast<float>();
    for (int c = 0; c < 3; ++c) {
      // A channel that the cast has clipped would come back too dark, and tint the highlights.
      const float corrected = picture(y, x)[c] + added[c];
      result(y, x)[c] =
          corrected + ramp(picture(y, x)[c], 0.95, 0.99) * std::max(0.F, guide(y, x)[c] - corrected);
    }
  });
  return result;
}

cv::Mat3f levelled(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& steady) {
  return picture + interpolated(blurredWithin(guide - picture, steady, 6), steady);
}

}  // namespace restage
