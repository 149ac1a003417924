#pragma once

#include <vector>

#include "imaging/draft/figure.h"

namespace restage {

/// A closed stand-in for an object, good enough to cast its shadow: points on its surface, hidden back
/// included.
struct Proxy {
  std::vector<Vec3f> points;
  float spacing = 1;  ///< Between neighbouring points.
  Vec3f centre = Vec3f::Zero();
  float radius = 1;  ///< No point is farther from the centre.
};

/// Closes `figure`, which is sampled at `side` points along its longer side.
Proxy closeProxy(const Figure& figure, int side = 80);
/// The same from a surface that is known.
Proxy sampleProxy(const Shell& shell, int side);

/// `proxy` with about one point in each cube of the side `spacing`.
Proxy thinned(Proxy proxy, float spacing);
Proxy placed(Proxy proxy, const Placement& placement);

/// A proxy as a distant point light sees it.
class Silhouette {
 public:
  Silhouette() = default;
  Silhouette(const Proxy& proxy, const Vec3f& towardLight);

  bool shades(const Vec3f& point) const {
    const Vec3f at = cellsFromCamera_ * point + offset_;
    const auto side = static_cast<float>(heights_.cols);
    if (!(at.x() >= 0 && at.y() >= 0 && at.x() < side && at.y() < side)) return false;
    return heights_(static_cast<int>(at.y()), static_cast<int>(at.x())) > at.z();
  }

  /// The same from 0 to 1, without steps between cells.
  float shadeOn(const Vec3f& point) const;

 private:
  Eigen::Matrix3f cellsFromCamera_;
  Vec3f offset_;
  cv::Mat1f heights_;  ///< How far toward the light the proxy reaches in each cell.
};

}  // namespace restage
