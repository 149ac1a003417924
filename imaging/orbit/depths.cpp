#include "imaging/orbit/depths.h"

#include <map>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "core/raster.h"

namespace restage::orbit {
namespace {

constexpr int mapSide = 512;
constexpr double haloWidth = 4;
constexpr float mostBump = 0.1F;         // in nearness, as a share
constexpr int leastBump = 100;           // in pixels
constexpr double leastLonePlane = 0.07;  // as a share of the frame
constexpr float leastLead = 0.2F;        // in nearness, as a share, of what stands before a plane
constexpr double creaseReach = 14;       // how far a label's border may be from the crease
constexpr int leastCrease = 24;          // in pixels along it
constexpr double steepSlope = 0.02;      // the change in nearness per pixel, as a share of it
constexpr double footSlope = 0.009;      // the same, where a steep slope runs out

/// Gives `piece` to the planes among `hosts` that are beside it, if nearly all of it lies close to them.
/// Estimated depth bends walls and rounds corners, and a line that is straight matters more than a bump.
void absorb(Depths& depths, const cv::Mat1b& piece, const std::vector<uchar>& hosts) {
  const cv::Rect area = grown(cv::boundingRect(piece), creaseReach) & frameOf(piece.size());
  const cv::Mat1b around = spread(piece(area), creaseReach);
  cv::Mat1f least(area.size(), 1.F);
  cv::Mat1b best(area.size(), Surfaces::clutter);
  for (const uchar label : hosts) {
    if (!cv::hasNonZero(around & (depths.labels(area) == label))) continue;
    const cv::Mat1f off =
        cv::abs(inverseDepthOf(depths.planes[label], depths.camera)(area) / depths.nearness(area) - 1);
    best.setTo(label, off < least);
    least = cv::min(least, off);
  }
  const cv::Mat1b judged = piece(area) & ~depths.halo(area);
  if (cv::countNonZero(judged & (least > mostBump)) <= 0.1 * cv::countNonZero(judged))
    best.copyTo(depths.labels(area), piece(area));
}

void absorbBumps(Depths& depths, bool hasFloor) {
  std::multimap<int, uchar, std::greater<>> largest;
  for (size_t i = 0; i < depths.planes.size(); ++i)
    largest.emplace(hasFloor && i == 0 ? INT_MAX : cv::countNonZero(depths.labels == static_cast<int>(i)), i);
  std::vector<uchar> hosts;
  for (const auto& [area, label] : largest) {
    if (!hosts.empty()) absorb(depths, depths.labels == label, hosts);
    hosts.push_back(label);
  }
  cv::Mat1i pieces;
  cv::Mat1i statistics;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(
      (depths.labels == Surfaces::clutter) & ~depths.steep & ~depths.halo, pieces, statistics, centres);
  for (int i = 1; i < count; ++i) {
    if (statistics(i, cv::CC_STAT_AREA) >= leastBump) absorb(depths, pieces == i, hosts);
  }
}

/// Moves the border between two planes to the line in which they meet, if that is near, and says whether it
/// is.
bool sharpenCrease(Depths& depths, uchar first, uchar second, const std::vector<cv::Mat1b>& around) {
  const cv::Mat1b zone = around[first] & around[second];
  if (!cv::hasNonZero(zone)) return false;
  const cv::Mat1f lead = inverseDepthOf(depths.planes[first], depths.camera) -
                         inverseDepthOf(depths.planes[second], depths.camera);
  const cv::Mat1b ofFirst = depths.labels == first;
  const cv::Mat1b ofSecond = depths.labels == second;
  const double firstLead = cv::mean(lead, ofFirst)[0];
  if (firstLead * cv::mean(lead, ofSecond)[0] >= 0) return false;
  const cv::Mat1b side = lead * firstLead > 0;
  cv::Mat1b line;
  cv::morphologyEx(side, line, cv::MORPH_GRADIENT, cv::Mat());
  line &= zone;
  if (cv::countNonZero(line) < 2 * leastCrease) return false;

  const cv::Mat1f off =
      cv::min(cv::Mat1f(cv::abs(inverseDepthOf(depths.planes[first], depths.camera) - depths.nearness)),
              cv::Mat1f(cv::abs(inverseDepthOf(depths.planes[second], depths.camera) - depths.nearness)));
  const cv::Mat1b rounded = (depths.labels == Surfaces::clutter) & zone & (off < 0.05 * depths.nearness);
  const cv::Mat1b crease = spread(line, creaseReach) & (ofFirst | ofSecond | rounded);
  depths.labels.setTo(first, crease & side).setTo(second, crease & ~side);
  depths.creases |= crease;
  return true;
}

int largestPieceOf(const cv::Mat1b& mask) {
  cv::Mat1i pieces;
  cv::Mat1i statistics;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(mask, pieces, statistics, centres);
  int largest = 0;
  for (int i = 1; i < count; ++i) largest = std::max(largest, statistics(i, cv::CC_STAT_AREA));
  return largest;
}

/// Joins the planes in creases. One that is small and meets no real one is a chance slice through clutter.
void joinPlanes(Depths& depths, bool hasFloor) {
  std::vector<cv::Mat1b> around;
  std::vector<uchar> real;
  std::vector<uchar> doubtful;
  for (size_t i = 0; i < depths.planes.size(); ++i) {
    const cv::Mat1b members = depths.labels == static_cast<int>(i);
    around.push_back(spread(members, creaseReach));
    const bool isLarge = largestPieceOf(members & ~depths.halo) > leastLonePlane * depths.camera.size.area();
    (isLarge || (hasFloor && i == 0) ? real : doubtful).push_back(static_cast<uchar>(i));
  }
  for (size_t i = 0; i < real.size(); ++i) {
    for (size_t j = 0; j < i; ++j) sharpenCrease(depths, real[i], real[j], around);
    std::erase_if(doubtful, [&](uchar label) {
      if (!sharpenCrease(depths, label, real[i], around)) return false;
      real.push_back(label);
      return true;
    });
  }
  for (const uchar label : doubtful) depths.labels.setTo(Surfaces::clutter, depths.labels == label);
}

/// The nearness of the planes wherever there is one.
cv::Mat1f flattened(const Depths& depths) {
  cv::Mat1f flat = depths.nearness.clone();
  for (size_t i = 0; i < depths.planes.size(); ++i)
    inverseDepthOf(depths.planes[i], depths.camera).copyTo(flat, depths.labels == static_cast<int>(i));
  return flat;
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

  absorbBumps(depths, space.floor.has_value());
  // The planes were continued over a wide margin round the things, in which there may be others.
  const cv::Mat1b beside = spread(depths.halo, 2 * haloWidth) & ~depths.halo & ~depths.steep;
  depths.labels.setTo(Surfaces::clutter, beside & (depths.nearness > flattened(depths) * (1 + leastLead)));
  joinPlanes(depths, space.floor.has_value());

  const cv::Mat1f flat = flattened(depths);
  depths.labels.setTo(Surfaces::clutter, flat <= 0);
  const cv::Mat1b sure = (depths.labels != Surfaces::clutter) & ~depths.halo & ~depths.steep;
  const cv::Mat1f correction = interpolated(flat / depths.nearness - 1, sure);
  depths.nearness = depths.nearness.mul(1 + correction);
  return depths;
}

}  // namespace restage::orbit
