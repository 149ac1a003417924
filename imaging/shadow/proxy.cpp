#include "imaging/shadow/proxy.h"

#include <Eigen/Geometry>
#include <limits>
#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

/// Half the thickness, in samples, of the union of the largest balls that fit inside `inside`: thin parts
/// stay thin, and round ones become round.
cv::Mat1f inflate(const cv::Mat1b& inside) {
  cv::Mat1f room;
  cv::distanceTransform(inside, room, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  cv::Mat1f squared = cv::Mat1f::zeros(inside.size());
  for (int y = 0; y < room.rows; ++y) {
    for (int x = 0; x < room.cols; ++x) {
      const float radius = room(y, x);
      const cv::Rect ball = grown({x, y, 1, 1}, static_cast<int>(radius)) & frameOf(room.size());
      for (int v = ball.y; v < ball.br().y; ++v) {
        for (int u = ball.x; u < ball.br().x; ++u) {
          const auto offset = static_cast<float>((u - x) * (u - x) + (v - y) * (v - y));
          squared(v, u) = std::max(squared(v, u), radius * radius - offset);
        }
      }
    }
  }
  cv::sqrt(squared, squared);
  return squared;
}

/// The depth at which `ray` leaves the box.
double exitDepth(const Box& box, const Vec3& ray) {
  const Vec3 along = box.axes.transpose() * ray;
  const Vec3 centre = box.axes.transpose() * box.center;
  double exit = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(along[axis]) < 1e-9) continue;
    exit = std::min(exit, centre[axis] / along[axis] + box.size[axis] / 2 / std::abs(along[axis]));
  }
  return exit;
}

/// For each sample, the depths at which its ray enters and leaves the object; zeros beside the object.
cv::Mat2f depthSpans(const Figure& figure, const Plane& ground, const View& view, double spacing) {
  const cv::Mat1b inside = coverageIn(*figure.matte(), view) > 90;
  const cv::Mat1f halfThickness = inflate(inside);
  cv::Mat2f spans = cv::Mat2f::zeros(view.size);
  for (int y = 0; y < spans.rows; ++y) {
    for (int x = 0; x < spans.cols; ++x) {
      if (inside(y, x) == 0) continue;
      const Vec3 front = figure.pointAt(view.toPhoto(cv::Point(x, y)));
      const Vec3 ray = front / front.z();
      double back =
          std::min(front.z() + 2 * halfThickness(y, x) * spacing, exitDepth(figure.solid().box, ray));
      if (const auto floor = ground.hit(ray)) back = std::min(back, floor->z());
      spans(y, x) = cv::Vec2d(front.z(), std::max(front.z(), back));
    }
  }
  return spans;
}

}  // namespace

Proxy closeProxy(const Figure& figure, const Plane& ground, int side) {
  const cv::Rect bounds = figure.matte()->bounds();
  const double step = static_cast<double>(std::max(bounds.width, bounds.height)) / side;
  const cv::Size size(cvCeil(bounds.width / step) + 2, cvCeil(bounds.height / step) + 2);
  const View view{{bounds.x - step, bounds.y - step, size.width * step, size.height * step}, size};
  Proxy proxy;
  proxy.spacing = static_cast<float>(step * figure.solid().box.center.z() / figure.camera().focal);
  const cv::Mat2f spans = depthSpans(figure, ground, view, proxy.spacing);

  Eigen::AlignedBox3f extent;
  for (int y = 1; y + 1 < spans.rows; ++y) {
    for (int x = 1; x + 1 < spans.cols; ++x) {
      const cv::Vec2f span = spans(y, x);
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
        extent.extend(proxy.points.emplace_back(ray * z));
      }
    }
  }
  if (proxy.points.empty()) extent.extend(proxy.points.emplace_back(figure.solid().box.center.cast<float>()));
  proxy.centre = extent.center();
  proxy.radius = extent.diagonal().norm() / 2 + proxy.spacing;
  return proxy;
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
  heights_ = cv::Mat1f(side, side, std::numeric_limits<float>::lowest());
  for (const Vec3f& point : proxy.points) {
    const Vec3f at = cellsFromCamera_ * point + offset_;
    float& height = heights_(static_cast<int>(at.y()), static_cast<int>(at.x()));
    height = std::max(height, at.z());
  }
}

}  // namespace restage
