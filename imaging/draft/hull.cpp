#include "imaging/draft/hull.h"

#include <limits>
#include <opencv2/imgproc.hpp>

#include "geometry/robust.h"
#include "imaging/draft/sampling.h"

namespace restage {
namespace {

constexpr int gridSide = 80;
constexpr int fineness = 5;

View gridRound(const cv::Rect& bounds) {
  constexpr int margin = 3;
  const double step = static_cast<double>(std::max(bounds.width, bounds.height)) / gridSide;
  const cv::Size size(cvCeil(bounds.width / step) + 2 * margin, cvCeil(bounds.height / step) + 2 * margin);
  return {{bounds.x - margin * step, bounds.y - margin * step, size.width * step, size.height * step}, size};
}

cv::Mat1f signedDistance(const cv::Mat1b& inside) {
  cv::Mat1f inward;
  cv::Mat1f outward;
  cv::distanceTransform(inside, inward, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  cv::distanceTransform(~inside, outward, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  cv::Mat1f distance = inward - cv::min(outward, inside.rows + inside.cols);
  cv::GaussianBlur(distance, distance, {}, 1.5);
  return distance;
}

/// Half the thickness of the union of balls of the radii `room`: thin parts stay thin, and round ones become
/// round.
cv::Mat1f inflate(const cv::Mat1f& room) {
  cv::Mat1f squared = cv::Mat1f::zeros(room.size());
  for (int y = 0; y < room.rows; ++y) {
    for (int x = 0; x < room.cols; ++x) {
      const float radius = room(y, x);
      if (radius <= 0) continue;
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

/// The plane that fits `inverse` depth by `weights`, with only the broadest of what is left.
cv::Mat1f calmed(const cv::Mat1f& inverse, const cv::Mat1f& weights) {
  constexpr double width = 0.08 * gridSide;
  cv::Matx33d normal = cv::Matx33d::diag({1e-9, 1e-3, 1e-3});
  cv::Vec3d goal;
  for (int y = 0; y < inverse.rows; ++y) {
    for (int x = 0; x < inverse.cols; ++x) {
      const cv::Vec3d terms(1, x, y);
      normal += terms * terms.t() * weights(y, x);
      goal += terms * inverse(y, x) * weights(y, x);
    }
  }
  const cv::Vec3d slopes = normal.solve(goal, cv::DECOMP_SVD);
  cv::Mat1f plane(inverse.size());
  forEachSample(plane.size(),
                [&](int y, int x) { plane(y, x) = static_cast<float>(slopes.dot(cv::Vec3d(1, x, y))); });
  const cv::Mat1f rest = blurred((inverse - plane).mul(weights), width) / blurred(weights, width);
  return cv::max(cv::Mat(plane + rest), cv::Mat(inverse / 2));
}

/// The depths at which `ray` enters and leaves the box. The first is the larger if it misses.
std::pair<double, double> passage(const Box& box, const Vec3& ray) {
  const Vec3 along = box.axes.transpose() * ray;
  const Vec3 centre = box.axes.transpose() * box.center;
  double entry = 0;
  double exit = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    const double step = std::abs(along[axis]) < 1e-9 ? 1e-9 : along[axis];
    const double half = box.size[axis] / 2 / std::abs(step);
    entry = std::max(entry, centre[axis] / step - half);
    exit = std::min(exit, centre[axis] / step + half);
  }
  return {entry, exit};
}

}  // namespace

Hull::Hull(const Camera& camera, const Mask& matte, Solid solid)
    : camera_(camera),
      solid_(std::move(solid)),
      grid_(gridRound(matte.bounds())),
      fine_{grid_.area, grid_.size * fineness} {
  const cv::Mat1b coverage = coverageIn(matte, fine_);
  double fullest = 0;
  cv::minMaxLoc(coverage, nullptr, &fullest);
  inset_ = signedDistance(coverage > 0.6 * fullest) / fineness;
  const cv::Mat1f room = resized(inset_, grid_.size);

  // An object whose outline is its box's fills that box; any other is taken to be as deep as it is wide.
  const Box& box = solid_.box;
  const auto rayAt = [&](int y, int x) { return camera_.ray(grid_.toPhoto(cv::Point(x, y))); };
  cv::Mat1b boxed(grid_.size);
  forEachSample(grid_.size, [&](int y, int x) {
    const auto [entry, exit] = passage(box, rayAt(y, x));
    boxed(y, x) = entry < exit ? 255 : 0;
  });
  const double overlap = cv::countNonZero(boxed & (room > 0)) / (cv::countNonZero(boxed | (room > 0)) + 1.0);
  boxiness_ = ramp(overlap, 0.84, 0.92);

  // It must stay true where the object meets its support, or the shadow would part from it.
  cv::Mat1f inverse(grid_.size), weights(grid_.size);
  forEachSample(grid_.size, [&](int y, int x) {
    const Vec3 point = front(grid_.toPhoto(cv::Point(x, y)));
    const float low =
        solid_.support ? 1 - ramp(solid_.support->heightOf(point) / box.size.norm(), 0.02, 0.1) : 0;
    inverse(y, x) = static_cast<float>(1 / point.z());
    weights(y, x) = room(y, x) > 0 ? 1 + 10 * low : 1e-4F;
  });
  calm_ = calmed(inverse, weights);

  thickness_ = inflate(room);
  forEachSample(grid_.size, [&](int y, int x) {
    const Vec3 ray = rayAt(y, x);
    const double near = front(grid_.toPhoto(cv::Point(x, y))).z();
    double far = passage(box, ray).second;
    if (const auto floor = solid_.support ? solid_.support->hit(ray) : std::nullopt)
      far = std::min(far, floor->z());
    const double round = 2 * thickness_(y, x) * near / (grid_.scale() * camera_.focal);
    const double most = room(y, x) > 0 ? std::max(0.0, far - near) : 0;
    thickness_(y, x) =
        static_cast<float>(std::lerp(std::min(round, most), most, static_cast<double>(boxiness_)));
  });
}

Vec3 Hull::front(const cv::Point2d& pixel) const {
  const View relief{solid_.bounds, solid_.relief.size()};
  return camera_.ray(pixel) * sampleLinear(solid_.relief, relief.fromPhoto(pixel));
}

Vec3 Hull::calmFront(const cv::Point2d& pixel) const {
  return camera_.ray(pixel) / sampleLinear(calm_, grid_.fromPhoto(pixel));
}

Vec3 Hull::back(const cv::Point2d& pixel) const {
  return front(pixel) + camera_.ray(pixel) * sampleLinear(thickness_, grid_.fromPhoto(pixel));
}

double Hull::inset(const cv::Point2d& pixel) const {
  const cv::Point2d at = fine_.fromPhoto(pixel);
  const cv::Point2d within(std::clamp(at.x, 0.0, inset_.cols - 1.0),
                           std::clamp(at.y, 0.0, inset_.rows - 1.0));
  return sampleLinear(inset_, within) - cv::norm(at - within) / fineness;
}

cv::Point2d Hull::pulledInside(cv::Point2d pixel, double wanted) const {
  const cv::Point2d across(0.5 / grid_.scale(), 0);
  const cv::Point2d down(0, across.x);
  for (int round = 0; round < 3; ++round) {
    const double lacking = wanted - inset(pixel);
    if (lacking <= 0) break;
    const cv::Point2d slope(inset(pixel + across) - inset(pixel - across),
                            inset(pixel + down) - inset(pixel - down));
    pixel += slope * (lacking / grid_.scale());
  }
  return pixel;
}

}  // namespace restage
