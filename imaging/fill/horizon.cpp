#include "imaging/fill/horizon.h"

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>

namespace restage::fill {
namespace {

constexpr double mostError = 0.2;     // of the plane, as a sine
constexpr double usualError = 0.06;   // the same
constexpr double horizonSlack = 0.6;  // in pixels, at the end of a line
constexpr size_t leastLines = 4;
constexpr size_t pairedLines = 24;
constexpr double leastHorizonSeen = 250;
constexpr double mostAlike = 0.8;  // the cosine between the two directions

/// The plane through the camera and a line.
struct Sheet {
  Vec3 normal;
  Vec3 middle;  ///< The unit ray to the line's centre.
  Line line;

  /// What turns the product of `normal` and `direction` into the line's miss, in units of its slack.
  double sharpness(const Vec3& direction) const {
    return line.span / 2 / horizonSlack / std::max(middle.cross(direction).norm(), 0.1);
  }
  bool holds(const Vec3& direction) const {
    return std::abs(normal.dot(direction)) * sharpness(direction) < 1;
  }
};

/// The direction, near the plane with `normal`, along which most of the lines run.
std::optional<Vec3> commonDirection(const std::vector<Sheet>& sheets, const Vec3& normal) {
  std::optional<Vec3> best;
  double most = leastHorizonSeen;
  for (size_t i = 0; i < std::min(pairedLines, sheets.size()); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const Vec3 direction = sheets[i].normal.cross(sheets[j].normal).normalized();
      if (direction.isZero() || std::abs(direction.dot(normal)) > mostError) continue;
      double seen = 0;
      size_t count = 0;
      for (const Sheet& sheet : sheets) {
        if (!sheet.holds(direction)) continue;
        seen += sheet.line.seen;
        ++count;
      }
      if (count >= leastLines && seen > most) std::tie(most, best) = std::pair(seen, direction);
    }
  }
  return best;
}

/// The best fit to the lines that hold `direction`. Where they leave it open, it stays in the plane.
Vec3 refined(const Vec3& direction, const std::vector<Sheet>& sheets, const Vec3& normal) {
  Eigen::Matrix3d moments = normal * normal.transpose() / (usualError * usualError);
  for (const Sheet& sheet : sheets) {
    const Vec3 row = sheet.normal * sheet.sharpness(direction);
    if (sheet.holds(direction)) moments += row * row.transpose();
  }
  return Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(moments).eigenvectors().col(0);
}

}  // namespace

cv::Vec3f horizonOf(const Plane& plane, const std::vector<Line>& lines, const Camera& camera) {
  std::vector<Sheet> sheets;
  for (const Line& line : lines) {
    const Vec3 middle = camera.ray(line.centre).normalized();
    sheets.push_back({middle.cross(camera.ray(line.at(line.span))).normalized(), middle, line});
  }
  Vec3 normal = plane.normal;
  if (const auto rough = commonDirection(sheets, normal)) {
    const Vec3 first = refined(*rough, sheets, normal);
    normal = (normal - first * first.dot(normal)).normalized();
    std::erase_if(sheets, [&](const Sheet& sheet) { return sheet.holds(*rough) || sheet.holds(first); });
    if (const auto second = commonDirection(sheets, normal);
        second && std::abs(second->dot(first)) < mostAlike) {
      const Vec3 square = first.cross(refined(*second, sheets, normal)).normalized();
      normal = square * std::copysign(1.0, square.dot(normal));
    }
  }
  return -cv::Vec3f(normal.x() / camera.focal, normal.y() / camera.focal, normal.dot(camera.ray({0, 0})));
}

}  // namespace restage::fill
