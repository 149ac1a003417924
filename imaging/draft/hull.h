#pragma once

#include "geometry/solid.h"
#include "imaging/draft/view.h"

namespace restage {

/// The room that an object takes up: along each ray through its matte, from its relief to a guessed back.
class Hull {
 public:
  Hull(const Camera& camera, const Mask& matte, Solid solid);

  const Camera& camera() const { return camera_; }
  const Solid& solid() const { return solid_; }
  /// The matte's bounds with a margin, in square cells fine enough for its shape.
  const View& grid() const { return grid_; }

  /// From 0 to 1: how surely it is a box, whose shape is then known well.
  float boxiness() const { return boxiness_; }

  /// The point of its surface that `pixel` of the photo shows.
  Vec3 front(const cv::Point2d& pixel) const;
  /// The same on a surface without the relief's detail.
  Vec3 calmFront(const cv::Point2d& pixel) const;
  /// Where the same ray leaves it.
  Vec3 back(const cv::Point2d& pixel) const;

  /// How many cells `pixel` lies inside the solid part of the matte; negative outside.
  double inset(const cv::Point2d& pixel) const;
  /// `pixel`, moved inward if need be to about `wanted` cells inside.
  cv::Point2d pulledInside(cv::Point2d pixel, double wanted) const;

 private:
  Camera camera_;
  Solid solid_;
  View grid_;
  View fine_;
  cv::Mat1f inset_;      ///< Over `fine_`.
  cv::Mat1f thickness_;  ///< Over `grid_`, in z.
  cv::Mat1f calm_;       ///< Over `grid_`: 1/z.
  float boxiness_ = 0;
};

}  // namespace restage
