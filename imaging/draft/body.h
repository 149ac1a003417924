#pragma once

#include <array>

#include "imaging/draft/hull.h"
#include "imaging/draft/look.h"

namespace restage {

/// A hull as a closed, opaque surface. Each side that the photo saw badly or not at all borrows its colours
/// from a side that the object's symmetry suggests.
class Body {
 public:
  explicit Body(const Hull& hull);

  const Shell& shell() const { return shell_; }

  Layer draw(const Pyramid::Level& cutout, const Placement& placement, const View& view,
             const Shading& shading) const;

 private:
  /// The point itself, the one seen on its ray, and its images under the symmetries.
  static constexpr int donorCount = 9;
  using Weights = Eigen::Matrix<float, donorCount, 1>;

  struct Donor {
    cv::Point2d pixel;
    Vec3 normal;
  };

  void close(const Hull& hull);
  void chooseDonors(const Hull& hull);

  Camera camera_;
  Shell shell_;
  std::vector<Vec3> normals_;
  std::vector<std::array<Donor, donorCount>> donors_;
  std::vector<Weights> weights_;
};

}  // namespace restage
