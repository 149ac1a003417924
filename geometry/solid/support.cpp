#include "geometry/solid/support.h"

#include <Eigen/Cholesky>
#include <opencv2/imgproc.hpp>

#include "geometry/robust.h"

namespace restage::fitting {
namespace {

/// A support seen at a flatter angle than this cannot be dragged along.
constexpr double flattestView = 2 * degree;
/// A surface within this share of the camera's height of the floor is the floor.
constexpr double floorTolerance = 0.07;
/// The step in depth, as a share of it, that the network leaves between an object and what it touches:
/// a part that is fixed, and one for each span of the object.
constexpr double looseness = 0.05, loosenessPerSpan = 0.8, occluderStep = 0.06;
/// It can put a thing on thin legs this many times nearer than its feet. Over bare floor, that is far
/// likelier than that the thing floats.
constexpr double mostOverFloor = 1.35;
/// The share of a level plane's slope that the network gives a small one at least.
constexpr double faintestSlope = 0.3;
/// How far below what is seen of an object its hidden base can be, in spans.
constexpr double longestHiddenPart = 2;

/// Samples at and round the bottom of an object.
struct Base {
  cv::Mat1b sole;    ///< The object's own lowest part.
  cv::Mat1b under;   ///< Just below that.
  cv::Mat1b around;  ///< Below and beside it.
};

Base baseOf(const Closeup& closeup) {
  const int reach = cvCeil(2 * closeup.blur + 2), height = cvCeil(0.1 * closeup.span);
  const cv::Rect frame = frameOf(closeup.mask.size());
  const auto fromRow = [&](int row) {
    cv::Mat1b rows(frame.size(), 0);
    rows(frame & (frame + cv::Point(0, row))) = 255;
    return rows;
  };
  const cv::Mat1b clear = ~spread(closeup.mask, closeup.blur / 2) & closeup.framed;
  const cv::Mat1b sole = closeup.mask & fromRow(closeup.lowest.y - height);
  return {sole, spread(sole, reach) & clear & fromRow(closeup.lowest.y + 1),
          spread(sole, reach + height) & clear};
}

double medianOf(const cv::Mat1f& image, const cv::Mat1b& mask) {
  return quantile(valuesOf(image, mask), 0.5);
}

/// Whether `inverse` rises with `level`, the inverse depth of a level plane, over `area`. A wall that recedes
/// to one side must not pass for that where the area is slanted, so the column is fitted too.
bool slopesLike(const cv::Mat1f& level, const cv::Mat1f& inverse, const cv::Mat1b& area) {
  std::vector<cv::Point> samples;
  cv::findNonZero(area, samples);
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
  Vec3 sums = Vec3::Zero();
  for (const cv::Point& sample : samples) {
    const Vec3 terms(level(sample), sample.x, 1);
    moments += terms * terms.transpose();
    sums += terms * inverse(sample);
  }
  return moments.ldlt().solve(sums).x() > faintestSlope;
}

/// Whether the upper part of the object is clearly nearer than what is round it, as a picture on a wall is
/// not.
bool standsOut(const Closeup& closeup, const cv::Mat1f& own) {
  cv::Mat1b rim =
      spread(closeup.mask, 2 * closeup.blur) & ~spread(closeup.mask, closeup.blur) & closeup.framed;
  rim.rowRange(cvRound(closeup.camera.project(closeup.middle).y), rim.rows) = 0;
  return cv::hasNonZero(rim) && medianOf(own / closeup.inverse, rim) > 1 + 0.25 * closeup.spanAngle();
}

/// The level plane that shows the inverse depth `inverse` at the object's lowest sample.
std::optional<Plane> levelThrough(const Closeup& closeup, double inverse) {
  const Vec3 ray = closeup.camera.ray(closeup.lowest);
  if (-closeup.up.dot(ray.normalized()) < flattestView) return std::nullopt;
  return Plane{closeup.up, -closeup.up.dot(ray) / inverse};
}

Footing hiddenFooting(const Space& space, const Closeup& closeup, double inverse) {
  const double height = space.floor->heightOf(closeup.camera.ray(closeup.lowest) / inverse);
  if (height < -floorTolerance * space.floor->distance ||
      height > longestHiddenPart * closeup.spanAngle() / inverse) {
    const std::optional<Plane> level = levelThrough(closeup, inverse);
    return {level, level.has_value()};
  }
  return {space.floor, height <= 0};
}

}  // namespace

Footing findFooting(const Space& space, const Closeup& closeup, const cv::Mat1f& own) {
  if (!space.floor) return {};
  const bool belowHorizon = levelThrough(closeup, 1).has_value();
  if (!space.measured) return belowHorizon ? Footing{space.floor, true} : Footing{};
  const Base base = baseOf(closeup);
  const double sole = medianOf(own, base.sole);
  if (!cv::hasNonZero(base.under)) return hiddenFooting(space, closeup, sole);

  const double gap = 1 + looseness + loosenessPerSpan * closeup.spanAngle();
  if (belowHorizon) {
    const cv::Mat1f floor = inverseDepthOf(*space.floor, closeup.camera);
    const cv::Mat1b bare = base.under & (cv::abs(floor / closeup.inverse - 1) < floorTolerance);
    if (3 * cv::countNonZero(bare) > cv::countNonZero(base.under) &&
        sole < std::max(gap, mostOverFloor) * floor(closeup.lowest))
      return {space.floor, true};
  }
  // Carried along a level plane to the object's lowest sample, where it can be compared with the object.
  const cv::Mat1f level = inverseDepthOf({closeup.up, 1}, closeup.camera);
  const cv::Mat1f carried = belowHorizon
                                ? cv::Mat1f(closeup.inverse.mul(level(closeup.lowest) / cv::max(level, 1e-3)))
                                : closeup.inverse;
  const double under = medianOf(carried, base.under);
  if (under > sole * (1 + occluderStep)) return hiddenFooting(space, closeup, sole);

  const cv::Mat1b touched = base.around & (carried * gap > sole) & (carried < sole * gap);
  if (!belowHorizon || 3 * cv::countNonZero(touched) < cv::countNonZero(base.around)) return {};
  const double contact = medianOf(carried, touched);
  const bool isLevel = slopesLike(level * (contact / level(closeup.lowest)), closeup.inverse, touched);
  if (!isLevel && !standsOut(closeup, own)) return {};
  return {levelThrough(closeup, contact), true};
}

}  // namespace restage::fitting
