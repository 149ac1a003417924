#include "geometry/camera.h"

namespace restage {

cv::Mat1f inverseDepthOf(const Plane& plane, const Camera& camera) {
  cv::Mat1f inverse(camera.size);
  for (int y = 0; y < inverse.rows; ++y)
    for (int x = 0; x < inverse.cols; ++x)
      inverse(y, x) = -plane.normal.dot(camera.ray(cv::Point(x, y))) / plane.distance;
  return inverse;
}

}  // namespace restage
