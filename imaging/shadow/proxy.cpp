#include "imaging/shadow/proxy.h"

#include <Eigen/Geometry>
#include <limits>
#include <utility>

namespace restage {
namespace {

/// Sets the centre and the radius from the points.
Proxy bounded(Proxy proxy) {
  Eigen::AlignedBox3f extent;
  for (const Vec3f& point : proxy.points) extent.extend(point);
  proxy.centre = extent.center();
  proxy.radius = extent.diagonal().norm() / 2 + proxy.spacing;
  return proxy;
}

/// A grid of cubes, each of which can be claimed once.
class Cubes {
 public:
  Cubes(const Eigen::AlignedBox3d& extent, double side)
      : corner_(extent.min()),
        side_(side),
        counts_((extent.sizes() / side).array().cast<int>() + 2),
        taken_(counts_.prod()) {}

  /// Whether `point` is the first in its cube.
  bool claim(const Vec3& point) {
    const Eigen::Array3i cell = ((point - corner_) / side_).array().cast<int>();
    return std::exchange(taken_[(cell.z() * counts_.y() + cell.y()) * counts_.x() + cell.x()], 1) == 0;
  }

 private:
  Vec3 corner_;
  double side_;
  Eigen::Array3i counts_;
  std::vector<uchar> taken_;
};

/// For each sample, the depths at which its ray enters and leaves the object; zeros beside the object.
cv::Mat2f depthSpans(const Figure& figure, const View& view) {
  const cv::Mat1b inside = coverageIn(*figure.matte(), view) > 90;
  cv::Mat2f spans = cv::Mat2f::zeros(view.size);
  for (int y = 0; y < spans.rows; ++y) {
    for (int x = 0; x < spans.cols; ++x) {
      const cv::Point2d pixel = view.toPhoto(cv::Point(x, y));
      if (inside(y, x) != 0)
        spans(y, x) = cv::Vec2d(figure.hull().front(pixel).z(), figure.hull().back(pixel).z());
    }
  }
  return spans;
}

}  // namespace

Proxy sampleProxy(const Shell& shell, int side) {
  Eigen::AlignedBox3d extent;
  for (const Vec3& point : shell.points) extent.extend(point);
  const double spacing = extent.sizes().maxCoeff() / side;
  Cubes cubes(extent, spacing);
  Proxy proxy{.spacing = static_cast<float>(spacing)};
  // Bounds the work on a heap of long, thin triangles.
  const int mostSteps = 2 + cvRound(std::sqrt(1e8 / static_cast<double>(shell.triangles.size())));
  for (const cv::Vec3i& triangle : shell.triangles) {
    const Vec3& first = shell.points[triangle[0]];
    const Vec3 along = shell.points[triangle[1]] - first;
    const Vec3 across = shell.points[triangle[2]] - first;
    const int steps = std::min(mostSteps, 1 + cvFloor(2 * std::max(along.norm(), across.norm()) / spacing));
    for (int u = 0; u <= steps; ++u) {
      for (int v = 0; u + v <= steps; ++v) {
        const Vec3 point = first + (along * u + across * v) / steps;
        if (cubes.claim(point)) proxy.points.emplace_back(point.cast<float>());
      }
    }
  }
  return bounded(std::move(proxy));
}

Proxy thinned(Proxy proxy, float spacing) {
  const Vec3 centre = proxy.centre.cast<double>(), half = Vec3::Constant(proxy.radius);
  Cubes cubes({Vec3(centre - half), Vec3(centre + half)}, spacing);
  std::erase_if(proxy.points, [&](const Vec3f& point) { return !cubes.claim(point.cast<double>()); });
  proxy.spacing = spacing;
  return proxy;
}

Proxy placed(Proxy proxy, const Placement& placement) {
  for (Vec3f& point : proxy.points) point = placement.apply(Vec3(point.cast<double>())).cast<float>();
  proxy.spacing *= static_cast<float>(placement.scale * placement.shape.colwise().norm().maxCoeff());
  return bounded(std::move(proxy));
}

Proxy closeProxy(const Figure& figure, int side) {
  const cv::Rect bounds = figure.matte()->bounds();
  const double step = static_cast<double>(std::max(bounds.width, bounds.height)) / side;
  const cv::Size size(cvCeil(bounds.width / step) + 2, cvCeil(bounds.height / step) + 2);
  const View view{{bounds.x - step, bounds.y - step, size.width * step, size.height * step}, size};
  Proxy proxy;
  proxy.spacing = static_cast<float>(step * figure.solid().box.center.z() / figure.camera().focal);
  const cv::Mat2f spans = depthSpans(figure, view);

  for (int y = 1; y + 1 < spans.rows; ++y) {
    for (int x = 1; x + 1 < spans.cols; ++x) {
      const cv::Vec2f& span = spans(y, x);
      if (span[0] == 0) continue;
      // Only the shell matters: skip the depths that all four neighbours fill too.
      cv::Vec2f buried(span[0], span[1] - proxy.spacing);
      for (const cv::Vec2f& next : {spans(y, x - 1), spans(y, x + 1), spans(y - 1, x), spans(y + 1, x)}) {
        buried = {std::max(buried[0], next[0]), std::min(buried[1], next[1])};
      }
      const Vec3f ray = figure.camera().ray(view.toPhoto(cv::Point(x, y))).cast<float>();
      const int steps = std::min(4 * side, static_cast<int>((span[1] - span[0]) / proxy.spacing));
      for (int i = 0; i <= steps; ++i) {
        const float z = span[0] + static_cast<float>(i) * proxy.spacing;
        if (z > buried[0] && z < buried[1]) continue;
        proxy.points.emplace_back(ray * z);
      }
    }
  }
  if (proxy.points.empty()) proxy.points.emplace_back(figure.solid().box.center.cast<float>());
  return bounded(std::move(proxy));
}

float Silhouette::shadeOn(const Vec3f& point) const {
  const Vec3f at = cellsFromCamera_ * point + offset_ - Vec3f(0.5F, 0.5F, 0);
  const cv::Point first(cvFloor(at.x()), cvFloor(at.y()));
  if (!cv::Rect(0, 0, heights_.cols - 1, heights_.rows - 1).contains(first)) return 0;
  const auto inRow = [&](int y) {
    return std::lerp(heights_(y, first.x) > at.z() ? 1.0F : 0.0F,
                     heights_(y, first.x + 1) > at.z() ? 1.0F : 0.0F, at.x() - static_cast<float>(first.x));
  };
  return std::lerp(inRow(first.y), inRow(first.y + 1), at.y() - static_cast<float>(first.y));
}

Silhouette::Silhouette(const Proxy& proxy, const Vec3f& towardLight) {
  // Cells a little wider than the points' spacing leave no pinholes.
  constexpr float mostCells = 256;
  const float cell = std::max(1.25F * proxy.spacing, 2 * proxy.radius / mostCells);
  const int side = static_cast<int>(2 * proxy.radius / cell) + 2;
  const Vec3f across = towardLight.unitOrthogonal();
  cellsFromCamera_ << across.transpose(), towardLight.cross(across).transpose(), towardLight.transpose();
  cellsFromCamera_ /= cell;
  offset_ = Vec3f::Constant(static_cast<float>(side) / 2) - cellsFromCamera_ * proxy.centre;
  heights_.create(side, side);
  float* const heights = heights_[0];
  std::fill_n(heights, side * side, std::numeric_limits<float>::lowest());
  // With a fourth row, each column is one vector.
  Eigen::Matrix4f map = Eigen::Matrix4f::Zero();
  map.topRows<3>() << cellsFromCamera_, offset_;
  for (const Vec3f& point : proxy.points) {
    const Eigen::Vector4f at =
        map.col(0) * point.x() + map.col(1) * point.y() + map.col(2) * point.z() + map.col(3);
    float& height = heights[static_cast<int>(at.y()) * side + static_cast<int>(at.x())];
    height = height > at.z() ? height : at.z();
  }
}

}  // namespace restage
