#include "geometry/surfaces_planes.h"

#include <Eigen/Cholesky>
#include <opencv2/imgproc.hpp>

#include "core/raster.h"

namespace restage {
namespace {

constexpr size_t mostPlanes = 10;
constexpr int trialsPerPlane = 40;
constexpr size_t samplesPerTrial = 1500;
constexpr double leastShare = 0.025;  // of the frame, for a plane
constexpr double leastPieceShare = 0.004;
constexpr double depthTolerance = 0.04;  // relative
constexpr double leastCosine = 0.88;     // between a plane's normal and that of a point on it
constexpr double bendCosine = 0.92;      // between two parts of one plane
constexpr int leastContact = 30;         // in pixels, between the same
constexpr int creaseWidth = 4;           // pixels over which estimated depth rounds off a corner

/// A plane as the vector whose product with a ray is the inverse depth along it, which makes fits linear.
using Slope = Vec3;

Slope slopeOf(const Plane& plane) {
  return -plane.normal / plane.distance;
}

struct Sample {
  cv::Point pixel;
  Vec3 ray;
  double nearness;
  Slope tangent;

  bool liesOn(const Slope& slope, double tolerance = depthTolerance) const {
    return std::abs(slope.dot(ray) - nearness) < tolerance * nearness &&
           slope.dot(tangent) > leastCosine * std::sqrt(slope.squaredNorm() * tangent.squaredNorm());
  }
};

std::vector<Sample> samplesOf(const cv::Mat1f& nearness, const cv::Mat1b& visible, const Camera& camera) {
  cv::Mat1f alongX;
  cv::Mat1f alongY;
  cv::Sobel(nearness, alongX, CV_32F, 1, 0, 5, camera.focal / 128, 0, cv::BORDER_REPLICATE);
  cv::Sobel(nearness, alongY, CV_32F, 0, 1, 5, camera.focal / 128, 0, cv::BORDER_REPLICATE);
  std::vector<cv::Point> pixels;
  cv::findNonZero(visible, pixels);
  std::vector<Sample> samples;
  for (const cv::Point& pixel : pixels) {
    const Vec3 ray = camera.ray(pixel);
    const double x = alongX(pixel);
    const double y = alongY(pixel);
    samples.push_back({pixel, ray, nearness(pixel), {x, y, nearness(pixel) - x * ray.x() - y * ray.y()}});
  }
  return samples;
}

/// `slope` drawn to the samples near it, and how many of them it then holds.
std::pair<Slope, int> refitted(Slope slope, const std::vector<Sample>& samples) {
  const size_t stride = samples.size() / samplesPerTrial + 1;
  int count = 0;
  for (const double tolerance : {2 * depthTolerance, depthTolerance, depthTolerance, depthTolerance / 2}) {
    constexpr double inertia = 1e-3;
    Eigen::Matrix3d moments = inertia * Eigen::Matrix3d::Identity();
    Vec3 sums = inertia * slope;
    count = 0;
    for (size_t i = 0; i < samples.size(); i += stride) {
      if (!samples[i].liesOn(slope, tolerance)) continue;
      moments += samples[i].ray * samples[i].ray.transpose();
      sums += samples[i].ray * samples[i].nearness;
      ++count;
    }
    slope = moments.ldlt().solve(sums);
  }
  return {slope, count};
}

Slope likeliestPlane(const std::vector<Sample>& samples, cv::RNG& random) {
  std::pair<Slope, int> best{Slope::UnitZ(), -1};
  for (int trial = 0; trial < trialsPerPlane; ++trial) {
    const auto fit = refitted(samples[random(samples.size())].tangent, samples);
    if (fit.second > best.second) best = fit;
  }
  return best.first;
}

/// Removes the samples on `slope`, and returns the sizeable pieces that they form.
cv::Mat1b takePieces(const Slope& slope, std::vector<Sample>& samples, const cv::Size& size) {
  cv::Mat1b members(size, 0);
  for (const Sample& sample : samples) members(sample.pixel) = sample.liesOn(slope) ? 255 : 0;
  std::erase_if(samples, [&](const Sample& sample) { return members(sample.pixel) != 0; });
  cv::morphologyEx(members, members, cv::MORPH_OPEN, cv::Mat());
  cv::Mat1i pieces;
  cv::Mat1i statistics;
  cv::Mat centres;
  cv::connectedComponentsWithStats(members, pieces, statistics, centres);
  for (int i = 0; i < size.area(); ++i)
    if (statistics(pieces(i), cv::CC_STAT_AREA) < leastPieceShare * size.area()) members(i) = 0;
  return members;
}

/// The plane that the `members` of `slope` are a bend in, as estimated depth is never quite flat.
std::optional<uchar> planeContinuedBy(const Surfaces& surfaces, const Slope& slope, const cv::Mat1b& members,
                                      const Camera& camera) {
  const cv::Mat1b border = spread(members, 2);
  for (size_t i = 0; i < surfaces.planes.size(); ++i) {
    const Slope other = slopeOf(surfaces.planes[i]);
    const cv::Moments contact = cv::moments(border & (surfaces.labels == static_cast<int>(i)), true);
    if (contact.m00 < leastContact || other.normalized().dot(slope.normalized()) < bendCosine) continue;
    const Vec3 ray = camera.ray({contact.m10 / contact.m00, contact.m01 / contact.m00});
    if (std::abs(other.dot(ray) - slope.dot(ray)) < depthTolerance * slope.dot(ray)) return i;
  }
  return std::nullopt;
}

/// Gives the pixels beside each plane, whose normals say nothing, to the one that fits their depth best.
void closeCreases(Surfaces& surfaces, const cv::Mat1f& nearness, const cv::Mat1b& visible,
                  const Camera& camera) {
  const cv::Mat1b found = surfaces.labels.clone();
  cv::Mat1f leastError = nearness * depthTolerance;
  for (size_t i = 0; i < surfaces.planes.size(); ++i) {
    const auto label = static_cast<uchar>(i);
    const cv::Mat1f error = cv::abs(nearnessOf(surfaces.planes[i], camera) - nearness);
    const cv::Mat1b better = spread(found == label, creaseWidth) & visible & (error < leastError);
    error.copyTo(leastError, better);
    surfaces.labels.setTo(label, better);
  }
}

}  // namespace

cv::Mat1f nearnessOf(const Plane& plane, const Camera& camera) {
  const Slope slope = slopeOf(plane);
  cv::Mat1f nearness(camera.size);
  for (int y = 0; y < nearness.rows; ++y)
    for (int x = 0; x < nearness.cols; ++x) nearness(y, x) = slope.dot(camera.ray(cv::Point(x, y)));
  return nearness;
}

Surfaces findPlanes(const cv::Mat1f& nearness, const cv::Mat1b& visible, const Camera& camera,
                    const std::optional<Plane>& support) {
  Surfaces surfaces;
  surfaces.labels = cv::Mat1b(camera.size, Surfaces::clutter);
  const auto add = [&](const Slope& slope, const cv::Mat1b& members) {
    surfaces.labels.setTo(static_cast<uchar>(surfaces.planes.size()), members);
    surfaces.planes.push_back({-slope.normalized(), 1 / slope.norm()});
  };
  std::vector<Sample> samples = samplesOf(nearness, visible, camera);
  if (support) {
    const Slope slope = refitted(slopeOf(*support), samples).first;
    add(slope, takePieces(slope, samples, camera.size));
  }
  const double leastArea = leastShare * camera.size.area();
  cv::RNG random;
  for (size_t i = surfaces.planes.size(); i < mostPlanes && samples.size() > leastArea; ++i) {
    const Slope slope = likeliestPlane(samples, random);
    const cv::Mat1b members = takePieces(slope, samples, camera.size);
    if (const auto label = planeContinuedBy(surfaces, slope, members, camera))
      surfaces.labels.setTo(*label, members);
    else if (cv::countNonZero(members) > leastArea)
      add(slope, members);
  }
  closeCreases(surfaces, nearness, visible, camera);
  return surfaces;
}

}  // namespace restage
