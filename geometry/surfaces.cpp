#include "geometry/surfaces.h"

#include <opencv2/imgproc.hpp>

#include "core/convex.h"
#include "core/interpolate.h"
#include "core/raster.h"
#include "geometry/surfaces_planes.h"

namespace restage {
namespace {

constexpr int searchSide = 192;       // planes are found in a map of this size
constexpr double haloWidth = 2.5;     // how far estimated depth spills past an outline, in that map's pixels
constexpr double rimWidth = 4;        // planes within this of the gap continue behind it
constexpr double seenThrough = 0.92;  // what has less than this share of a plane's nearness lies beyond it
constexpr double levelCosine = 0.8;
constexpr double clutterShare = 0.6;  // above a half, so that clutter ends in a rounded shape

/// A depth map cut into planes, with a gap in it.
struct Layers {
  Surfaces surfaces;
  Camera camera;
  cv::Mat1f nearness;
  cv::Mat1b gap;
};

/// How much of the mask `members` there is round each pixel, judged by the `known` ones.
cv::Mat1f shareOf(const cv::Mat1b& members, const cv::Mat1b& known) {
  cv::Mat1f share;
  members.convertTo(share, CV_32F, 1. / 255);
  return interpolated(share, known);
}

/// The clutter that lies wholly beside the gap, and so is only the hidden object's blurred depth.
cv::Mat1b spillOf(const Layers& view) {
  const cv::Mat1b clutter = (view.surfaces.labels == Surfaces::clutter) & ~view.gap;
  const cv::Mat1b apart = clutter & ~spread(view.gap, haloWidth);
  return clutter & ~spread(apart, 2 * haloWidth);
}

/// Gives `cells` to the support, apart from those of planes that stand steeply on it.
void promote(Surfaces& surfaces, cv::Mat1b cells) {
  for (int label = 1; label < std::ssize(surfaces.planes); ++label) {
    if (surfaces.planes[label].normal.dot(surfaces.planes[0].normal) < levelCosine)
      cells &= ~spread(surfaces.labels == label, haloWidth);
  }
  surfaces.labels.setTo(0, cells);
}

/// Makes a plane of its own of the support beyond `cells`, as of the table round a tray, and returns its
/// label.
std::optional<uchar> setApart(Layers& view, const cv::Mat1b& cells) {
  if (cv::countNonZero(cells) <= 2 * cv::countNonZero(view.gap)) return std::nullopt;
  // The hull takes back shadows and whatever else lies on it.
  const cv::Mat1b beyond = (view.surfaces.labels == 0) & ~convexHullOf(cells);
  if (!cv::hasNonZero(spread(beyond, -rimWidth))) return std::nullopt;
  const auto label = static_cast<uchar>(view.surfaces.planes.size());
  view.surfaces.planes.push_back(view.surfaces.planes[0]);
  view.surfaces.labels.setTo(label, beyond);
  return label;
}

/// Where a plane may lie: everywhere but near places in which the camera sees past it. A floor and a wall
/// hide each other, so both reach everywhere, whereas a table ends at its edge.
cv::Mat1b extentOf(const Layers& view, uchar label) {
  const cv::Mat1f nearness = nearnessOf(view.surfaces.planes[label], view.camera);
  const cv::Mat1b members = view.surfaces.labels == label;
  const cv::Mat1b beyond = (view.nearness < nearness * seenThrough) & ~view.gap;
  return (shareOf(members, members | beyond) > 0.5) & (nearness > 0);
}

/// Labels each pixel with the nearest of the planes round the gap that reach it.
cv::Mat1b frontmostPlanes(const Layers& view, const Camera& camera) {
  const cv::Mat1b rim = spread(view.gap, rimWidth);
  cv::Mat1b labels(camera.size, Surfaces::clutter);
  cv::Mat1f front(camera.size, 0.F);
  for (size_t i = 0; i < view.surfaces.planes.size(); ++i) {
    const auto label = static_cast<uchar>(i);
    if (cv::countNonZero(rim & (view.surfaces.labels == label)) < rimWidth * rimWidth) continue;
    const cv::Mat1f nearness = nearnessOf(view.surfaces.planes[i], camera);
    const cv::Mat1b wins = (resized(extentOf(view, label), camera.size) > 127) & (nearness > front);
    nearness.copyTo(front, wins);
    labels.setTo(label, wins);
  }
  return labels;
}

/// The inverse depth of each label continued into the gap. A plane keeps the slight bend that it has in the
/// estimated depth, so that there is no step at the gap's edge.
cv::Mat1f nearnessBehind(const Layers& view, const cv::Mat1b& labels, const Camera& camera) {
  const cv::Mat1b& seen = view.surfaces.labels;
  const cv::Mat1b clutter = (seen == Surfaces::clutter) & ~view.gap;
  cv::Mat1f result =
      resized(interpolated(view.nearness, cv::countNonZero(clutter) ? clutter : ~view.gap), camera.size);
  for (size_t i = 0; i < view.surfaces.planes.size(); ++i) {
    const auto label = static_cast<uchar>(i);
    const Plane& plane = view.surfaces.planes[i];
    if (cv::countNonZero(labels == label) == 0) continue;
    const cv::Mat1f bend = interpolated(view.nearness - nearnessOf(plane, view.camera), seen == label);
    cv::Mat1f(nearnessOf(plane, camera) + resized(bend, camera.size)).copyTo(result, labels == label);
  }
  double farthest = 0;
  cv::minMaxLoc(view.nearness, &farthest);
  return cv::max(result, farthest / 2);
}

}  // namespace

Surfaces surfacesBehind(const Space& space, const cv::Mat1b& hidden, const std::optional<Plane>& support,
                        const Sighted& sighted) {
  const Camera camera = space.depthCamera();
  Layers view;
  view.camera = camera.resizedTo(fitted(camera.size, searchSide));
  view.nearness = resized(1 / space.depth, view.camera.size);
  view.gap = spread(resized(hidden != 0, view.camera.size), haloWidth);
  const auto cellsOf = [&](const cv::Mat1b& mask) -> cv::Mat1b {
    return mask.empty() ? cv::Mat1b(view.camera.size, 0) : cv::Mat1b(resized(mask, view.camera.size) > 127);
  };
  const cv::Mat1b things = cellsOf(sighted.things);
  view.surfaces = findPlanes(view.nearness, ~view.gap & ~things, view.camera, support);
  const cv::Mat1b underlay = cellsOf(sighted.support);
  if (support) promote(view.surfaces, underlay & ~view.gap & ~things);
  const std::optional<uchar> surround = support ? setApart(view, underlay) : std::nullopt;

  view.gap |= spillOf(view);

  cv::Mat1b behind = frontmostPlanes(view, camera);
  if (surround) {
    const cv::Mat1b beyond = view.surfaces.labels == *surround;
    const cv::Mat1b level = (behind == 0) | (behind == *surround);
    behind.setTo(0, level).setTo(
        *surround,
        level & (resized(shareOf(beyond, beyond | (view.surfaces.labels == 0)), camera.size) > 0.5));
  }
  const cv::Mat1f clutter =
      shareOf(view.surfaces.labels == Surfaces::clutter, ~view.gap & ~spread(things, 1));
  behind.setTo(Surfaces::clutter, resized(clutter, camera.size) > clutterShare);

  if (support && !sighted.support.empty()) behind.setTo(0, sighted.support);
  Surfaces surfaces{view.surfaces.planes, {}, space.depth.clone()};
  if (support) surfaces.planes[0] = surfaces.planes[surround.value_or(0)] = *support;
  cv::resize(view.surfaces.labels, surfaces.labels, camera.size, 0, 0, cv::INTER_NEAREST_EXACT);
  const cv::Mat1b gap = resized(view.gap, camera.size) > 0;
  behind.copyTo(surfaces.labels, gap);
  const cv::Mat1b replaced = (gap & (behind != Surfaces::clutter)) | (hidden != 0);
  cv::Mat1f(1 / nearnessBehind(view, behind, camera)).copyTo(surfaces.depth, replaced);
  return surfaces;
}

}  // namespace restage
