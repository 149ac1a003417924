#include "imaging/fill/align.h"

#include <Eigen/Cholesky>

namespace restage::fill {
namespace {

constexpr int softSteps = 4;
constexpr int sharpSteps = 4;
constexpr size_t leastProbes = 60;
constexpr double stiffness = 0.004;  // of the pull back to the start, for each probe, on moves of a pixel
constexpr int stiffRadius = 100;
constexpr float outlier = 1.5F;

/// A homography's eight free values, as the pixels by which each moves the focus's edge, then a brightness.
using Step = Eigen::Matrix<double, 9, 1>;
using Normal = Eigen::Matrix<double, 9, 9>;

cv::Matx33f warpOf(const Step& step, const Focus& focus) {
  const double radius = focus.radius;
  const cv::Matx33d fromUnit(radius, 0, focus.centre.x, 0, radius, focus.centre.y, 0, 0, 1);
  const cv::Matx33d change(step[0], step[1], step[2], step[3], step[4], step[5], step[6], step[7], 0);
  const cv::Matx33d warp = fromUnit * (cv::Matx33d::eye() + change * (1 / radius)) * fromUnit.inv();
  return warp * (1 / std::cbrt(cv::determinant(warp)));
}

/// One Gauss-Newton step of Lucas and Kanade's method, from a copy that has been bent by `taken` so far.
Step nextStep(const Canvas& canvas, const Focus& focus, const Copy& copy, const Step& taken, bool soft) {
  const Looks& looks = soft ? canvas.softLooks : canvas.looks;
  const auto brightness = [&](const cv::Point2f& point) { return lookBetween(looks, copy.source(point))[0]; };
  // A small focus says little about how the rest of the copy should turn.
  Step springs = Step::Constant(1 + std::pow(static_cast<double>(stiffRadius) / focus.radius, 2));
  springs[2] = springs[5] = 1;
  springs[8] = 1e-3;
  Normal normal = (springs * stiffness * focus.probes.size()).asDiagonal();
  Step gradient = -normal * taken;
  for (const Probe& probe : focus.probes) {
    const cv::Point2f point = probe.pixel;
    const cv::Point source = copy.source(point);
    if (!canvas.contains(source) || canvas.clearance(source) < 2) continue;
    const float left = brightness(point - cv::Point2f(0.5F, 0));
    const float right = brightness(point + cv::Point2f(0.5F, 0));
    const float above = brightness(point - cv::Point2f(0, 0.5F));
    const float below = brightness(point + cv::Point2f(0, 0.5F));
    const double error =
        (soft ? probe.softLook : probe.look)[0] - (left + right + above + below) / 4 - taken[8];
    const cv::Point2d at = cv::Point2d(probe.pixel - focus.centre) / focus.radius;
    const cv::Point2d slope(right - left, below - above);
    Step row;
    row << slope.x * at.x, slope.x * at.y, slope.x, slope.y * at.x, slope.y * at.y, slope.y,
        -slope.dot(at) * at.x, -slope.dot(at) * at.y, 1;
    const double weight = probe.weight / (1 + error * error / (outlier * outlier + slope.dot(slope)));
    normal.noalias() += Step(weight * row) * row.transpose();
    gradient += weight * error * row;
  }
  return normal.ldlt().solve(gradient);
}

}  // namespace

Copy aligned(const Canvas& canvas, const Focus& focus, Copy copy) {
  if (focus.probes.size() < leastProbes) return copy;
  const cv::Matx33f start = copy.sourceFromHole;
  Step taken = Step::Zero();
  taken[8] = copy.relight[0];
  for (int i = 0; i < softSteps + sharpSteps; ++i) {
    const Step next = taken + nextStep(canvas, focus, copy, taken, i < softSteps);
    if (!(next.head<8>().norm() < focus.radius / 4.)) break;
    taken = next;
    copy.sourceFromHole = start * warpOf(taken, focus);
  }
  return copy;
}

}  // namespace restage::fill
