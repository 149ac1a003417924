#include "imaging/draft/raster.h"

#include <Eigen/Geometry>
#include <limits>
#include <opencv2/imgproc.hpp>

namespace restage {

std::vector<Vec3> Shell::normals(int rounds) const {
  std::vector<Vec3> result(points.size(), Vec3::Zero());
  for (const cv::Vec3i& triangle : triangles) {
    const Vec3& first = points[triangle[0]];
    const Vec3 normal = (points[triangle[1]] - first).cross(points[triangle[2]] - first);
    for (const int corner : triangle.val) result[corner] += normal;
  }
  for (int round = 0;; ++round) {
    for (Vec3& normal : result) normal.normalize();
    if (round == rounds) return result;
    smooth(result);
  }
}

Fragments::Fragments(std::span<const Vec3> points, std::span<const cv::Vec3i> triangles, const Camera& camera,
                     const View& view)
    : triangles_(triangles),
      indices_(view.size, -1),
      weights_(view.size),
      depth_(view.size, std::numeric_limits<float>::infinity()) {
  // Inverse depth is linear in the picture.
  std::vector<cv::Point3d> corners(points.size());
  std::ranges::transform(points, corners.begin(), [&](const Vec3& point) {
    const cv::Point2d at = view.fromPhoto(camera.project(point));
    return cv::Point3d(at.x, at.y, 1 / point.z());
  });
  const auto drawRows = [&](const cv::Range& rows) {
    for (int i = 0; i < std::ssize(triangles); ++i)
      draw(i, corners[triangles[i][0]], corners[triangles[i][1]], corners[triangles[i][2]], rows);
  };
  cv::parallel_for_({0, view.size.height}, drawRows, cv::getNumThreads());
}

void Fragments::draw(int index, const cv::Point3d& a, const cv::Point3d& b, const cv::Point3d& c,
                     const cv::Range& rows) {
  const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
  if (bottom < rows.start || top > rows.end) return;
  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  const cv::Point2d toB(b.x - a.x, b.y - a.y);
  const cv::Point2d toC(c.x - a.x, c.y - a.y);
  const double area = toB.cross(toC);
  if (right < 0 || left > depth_.cols || !(std::abs(area) > 1e-12)) return;
  const int lastRow = cvFloor(std::min(bottom, rows.end - 1.0));
  const int lastColumn = cvFloor(std::min(right, depth_.cols - 1.0));
  const cv::Point2d forB = toC / area;
  const cv::Point2d forC = toB / area;
  constexpr double overlap = 1e-6;
  for (int y = cvCeil(std::max<double>(top, rows.start)); y <= lastRow; ++y) {
    for (int x = cvCeil(std::max(left, 0.0)); x <= lastColumn; ++x) {
      const cv::Point2d offset(x - a.x, y - a.y);
      const double u = offset.cross(forB);
      const double v = forC.cross(offset);
      if (u < -overlap || v < -overlap || u + v > 1 + overlap) continue;
      const double z = 1 / (a.z + u * (b.z - a.z) + v * (c.z - a.z));
      if (z >= depth_(y, x)) continue;
      depth_(y, x) = static_cast<float>(z);
      indices_(y, x) = index;
      weights_(y, x) = cv::Vec2d(u * b.z * z, v * c.z * z);
    }
  }
}

cv::Mat1f Fragments::softCoverage() const {
  cv::Mat1f coverage;
  cv::Mat(indices_ >= 0).convertTo(coverage, CV_32F, 1.0 / 255);
  cv::GaussianBlur(coverage, coverage, {5, 5}, 1.1, 1.1, cv::BORDER_REPLICATE);
  return cv::min(cv::max(coverage * 2.3 - 1.1, 0), 1);
}

}  // namespace restage
