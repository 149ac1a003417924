#include "imaging/orbit/depths.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "core/raster.h"

namespace restage::orbit {
namespace {

constexpr int mapSide = 512;
constexpr double haloWidth = 5;
constexpr double creaseReach = 14;   // how far a label's border may be from the crease
constexpr int leastCrease = 24;      // in pixels along it
constexpr double steepSlope = 0.02;  // the change in nearness per pixel, as a share of it
constexpr double footSlope = 0.009;  // the same, where a steep slope runs out

/// Moves the border between two planes to the line in which they meet, if that is near.
void sharpenCrease(Depths& depths, uchar first, uchar second, const std::vector<cv::Mat1b>& around) {
  const cv::Mat1b zone = around[first] & around[second];
  if (!cv::hasNonZero(zone)) return;
  const cv::Mat1f lead = inverseDepthOf(depths.planes[first], depths.camera) -
                         inverseDepthOf(depths.planes[second], depths.camera);
  const cv::Mat1b ofFirst = depths.labels == first;
  const cv::Mat1b ofSecond = depths.labels == second;
  const double firstLead = cv::mean(lead, ofFirst)[0];
  if (firstLead * cv::mean(lead, ofSecond)[0] >= 0) return;
  const cv::Mat1b side = lead * firstLead > 0;
  cv::Mat1b line;
  cv::morphologyEx(side, line, cv::MORPH_GRADIENT, cv::Mat());
  line &= zone;
  if (cv::countNonZero(line) < 2 * leastCrease) return;

  const cv::Mat1f onPlane =
      inverseDepthOf(depths.planes[first], depths.camera) - (cv::Mat1f(lead.clone()).setTo(0, side));
  const cv::Mat1b rounded = (depths.labels == Surfaces::clutter) & zone &
                            (cv::abs(onPlane - depths.nearness) < 0.05 * depths.nearness);
  const cv::Mat1b crease = spread(line, creaseReach) & (ofFirst | ofSecond | rounded);
  depths.labels.setTo(first, crease & side).setTo(second, crease & ~side);
  depths.creases |= crease;
}

cv::Mat1b steepOf(const cv::Mat1f& nearness) {
  cv::Mat1f alongX;
  cv::Mat1f alongY;
  cv::Sobel(nearness, alongX, CV_32F, 1, 0, 3, 1. / 8);
  cv::Sobel(nearness, alongY, CV_32F, 0, 1, 3, 1. / 8);
  cv::Mat1f slope;
  cv::magnitude(alongX, alongY, slope);
  // Parallax follows differences in nearness, so a step in the distance matters little.
  slope /= cv::max(nearness, cv::mean(nearness)[0]);
  const cv::Mat1b steep = slope > steepSlope;
  return spread(steep, 1) | (spread(steep, 4) & (slope > footSlope));
}

}  // namespace

Depths depthsOf(const Space& space, const cv::Mat1b& things) {
  const Surfaces surfaces = surfacesBehind(space, things, space.floor);
  const cv::Size size = fitted(space.depth.size(), mapSide);
  Depths depths{space.camera.resizedTo(size), surfaces.planes};
  cv::resize(surfaces.labels, depths.labels, size, 0, 0, cv::INTER_NEAREST_EXACT);
  depths.creases = cv::Mat1b::zeros(size);
  depths.nearness = resized(1 / space.depth, size);
  depths.steep = steepOf(depths.nearness);
  depths.halo = spread(resized(things, size), haloWidth);

  std::vector<cv::Mat1b> around;
  for (size_t i = 0; i < depths.planes.size(); ++i) {
    around.push_back(spread(depths.labels == static_cast<int>(i), creaseReach));
    for (size_t j = 0; j < i; ++j) sharpenCrease(depths, i, j, around);
  }

  cv::Mat1f flat = depths.nearness.clone();
  for (size_t i = 0; i < depths.planes.size(); ++i)
    inverseDepthOf(depths.planes[i], depths.camera).copyTo(flat, depths.labels == static_cast<int>(i));
  depths.labels.setTo(Surfaces::clutter, flat <= 0);
  const cv::Mat1b sure = (depths.labels != Surfaces::clutter) & ~depths.halo & ~depths.steep;
  const cv::Mat1f correction = interpolated(flat / depths.nearness - 1, sure);
  depths.nearness = depths.nearness.mul(1 + correction);
  return depths;
}

}  // namespace restage::orbit
