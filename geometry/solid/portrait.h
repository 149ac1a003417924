#pragma once

#include "geometry/solid/support.h"

namespace restage::fitting {

/// An object as a level camera that is turned toward it sees it, centred and at a fixed size. The unit of
/// length is the object's longer side in that picture.
struct Portrait {
  static constexpr int side = 48, fill = 42;
  /// What the network is told at each cell; tools/shape_prior/portraits.py makes the same.
  using Cell = cv::Vec<float, 8>;

  Eigen::Matrix3d fromPhoto;  ///< Turns the photo's frame into that of `camera`.
  Camera camera;
  cv::Mat_<Cell> cells;

  /// What the object's longer side takes up.
  double angle() const { return fill / camera.focal; }
};

/// `own` is the object's own inverse depth.
Portrait portraitOf(const Closeup& closeup, const cv::Mat1f& own, const Footing& footing);

/// What the camera `to` sees of `image`, which `from` took in the same place. Past its border, the nearest
/// value.
cv::Mat1f turned(const cv::Mat1f& image, const Camera& from, const Eigen::Matrix3d& rotation,
                 const Camera& to);

/// The same for positive inverse depths, which change with the axis.
cv::Mat1f turnedInverseDepth(const cv::Mat1f& inverse, const Camera& from, const Eigen::Matrix3d& rotation,
                             const Camera& to);

}  // namespace restage::fitting
