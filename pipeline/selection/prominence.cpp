#include "pipeline/selection/prominence.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "geometry/robust.h"
#include "pipeline/selection/reading.h"

namespace restage {
namespace {

constexpr double widestBump = 0.4;  // of the frame
constexpr int blur = 3;             // the cells over which estimated depth spreads a step, to either side
/// As shares of the depth.
constexpr double leastRise = 0.02, leastStep = 0.03, partingStep = 0.06, floorGrain = 0.01;
constexpr double levelCosine = 0.85;
constexpr float nothing = -1e6F;

cv::Mat1b square(int radius) {
  return cv::Mat1b::ones(2 * radius + 1, 2 * radius + 1);
}

cv::Mat1f highestWithin(const cv::Mat1f& values, int radius) {
  cv::Mat1f highest;
  cv::dilate(values, highest, square(radius));
  return highest;
}

cv::Mat1f rangeWithin(const cv::Mat1f& values, int radius) {
  return highestWithin(values, radius) + highestWithin(-values, radius);
}

/// The highest of the values of `region` near each cell.
cv::Mat1f highestOf(const cv::Mat1f& values, const cv::Mat1b& region, int radius) {
  cv::Mat1f own(values.size(), nothing);
  values.copyTo(own, region);
  return highestWithin(own, radius);
}

/// The cells round `region`, just clear of the blur in its depth.
cv::Mat1b ringOf(const cv::Mat1b& region) {
  return spread(region, blur) & ~spread(region, blur - 1);
}

cv::Mat1b under(const cv::Mat1b& region) {
  cv::Mat1b ring = ringOf(region);
  ring.rowRange(0, cv::boundingRect(region).br().y) = 0;
  return ring;
}

/// An opening keeps slopes and inner corners, which is all that an empty room has, and cuts off the rest.
cv::Mat1f riseOf(const cv::Mat1f& nearness) {
  const int radius = cvRound(widestBump * nearness.cols / 2);
  cv::Mat1f room;
  cv::copyMakeBorder(nearness, room, radius, radius, radius, radius, cv::BORDER_REPLICATE);
  cv::morphologyEx(room, room, cv::MORPH_OPEN, square(radius));
  return nearness - room({{radius, radius}, nearness.size()});
}

/// Where the surface whose inverse depth is `inverse` faces upward.
cv::Mat1b levelParts(const cv::Mat1f& inverse, const Space& space) {
  const Vec3 up = space.level();
  const cv::Matx33d pixelFromCell = resizing(inverse.size(), space.camera.size);
  cv::Mat1f alongX;
  cv::Mat1f alongY;
  cv::Sobel(inverse, alongX, CV_32F, 1, 0, 3, space.camera.focal / pixelFromCell(0, 0) / 8);
  cv::Sobel(inverse, alongY, CV_32F, 0, 1, 3, space.camera.focal / pixelFromCell(1, 1) / 8);
  cv::Mat1b level(inverse.size());
  for (int y = 0; y < level.rows; ++y) {
    for (int x = 0; x < level.cols; ++x) {
      const cv::Point3d pixel = pixelFromCell * cv::Point2d(x, y);
      const Vec3 ray = space.camera.ray({pixel.x, pixel.y});
      const Vec3 away(alongX(y, x), alongY(y, x),
                      inverse(y, x) - alongX(y, x) * ray.x() - alongY(y, x) * ray.y());
      level(y, x) = -up.dot(away) > levelCosine * away.norm() ? 255 : 0;
    }
  }
  return level;
}

}  // namespace

Prominence::Prominence(const Space& space, const cv::Size& grid) : floor_(grid, 0) {
  const cv::Mat1f inverse = resized(1 / space.depth, grid);
  cv::log(inverse, nearness_);
  rise_ = riseOf(nearness_);
  level_ = levelParts(inverse, space);
  // Over three times the distance a slope changes three times as much, and a step no more.
  step_ = cv::max((3 * rangeWithin(nearness_, blur) - rangeWithin(nearness_, 3 * blur)) / 2, 0);
  if (space.floor) {
    const cv::Mat1f floor = resized(inverseDepthOf(*space.floor, space.depthCamera()), grid);
    floor_ = cv::abs(floor / inverse - 1) < floorGrain;
  }
  // A thing in a corner of the frame is no bump, but it hides what is behind it.
  const cv::Mat1f nearStep = highestWithin(step_, 2 * blur);
  cv::Mat1f lead = cv::min(nearStep, nearness_ + highestWithin(-nearness_, 3 * blur)) / 2;
  lead.setTo(0, highestWithin(nearness_, 3 * blur) - nearness_ > nearStep / 2);
  promise_ = cv::max(cv::max(rise_, lead) - leastRise, 0);
  promise_.setTo(0, floor_);
}

cv::Mat1b Prominence::raised() const {
  return (rise_ > 2 * leastRise) & ~floor_;
}

Surroundings Prominence::around(const cv::Mat1b& region) const {
  const cv::Mat1b ring = ringOf(region);
  const cv::Mat1f lead = highestOf(nearness_, region, blur + 1) - nearness_;
  const cv::Mat1f ownRise = highestOf(rise_, region, blur + 1);
  const cv::Mat1f drop = cv::max(highestWithin(step_, 1), ownRise - rise_);
  const cv::Mat1b behind = cv::min(lead, drop) > leastStep;
  const cv::Mat1b joined = ~behind & (lead > -leastStep) & (rise_ > cv::max(ownRise / 2, leastRise));
  const double length = std::max(1, cv::countNonZero(ring));

  return {cv::countNonZero(ring & behind) / length, cv::countNonZero(ring & joined) / length,
          shareIn(under(region), floor_) > 0.5};
}

bool Prominence::carries(const cv::Mat1b& carrier, const cv::Mat1b& load) const {
  const cv::Mat1b touching = nearness_ - highestOf(nearness_, load, blur + 1) < partingStep;
  return shareIn(under(load), carrier & touching) > 0.5;
}

cv::Mat1b Prominence::levelWith(const cv::Mat1b& region, double reach) const {
  const cv::Mat1f own = interpolated(nearness_, region);
  return spread(region, reach) & (cv::abs(nearness_ - own) < partingStep) & (rise_ > leastRise) & ~floor_;
}

cv::Mat1b Prominence::frontOf(const cv::Mat1b& region) const {
  const cv::Mat1b inner = spread(region, -1);
  const cv::Mat1f lead = rise_ - interpolated(rise_, region & ~inner);
  double most = 0;
  cv::minMaxLoc(lead, nullptr, &most, nullptr, nullptr, inner);
  return inner & (lead > std::max(most / 2, leastRise / 2));
}

cv::Mat1b Prominence::strangersTo(const cv::Mat1b& member, const cv::Mat1b& group) const {
  // Estimated depth takes a thin part for its background, and blurs every outline.
  const cv::Mat1b core = spread(member, -1.5);
  if (!cv::hasNonZero(core)) return cv::Mat1b::zeros(group.size());
  const float back = quantile(valuesOf(nearness_, core), 0.1);
  const cv::Mat1b rest = group & ~spread(member, 1.5);
  const cv::Mat1b thick = spread(rest, -blur + 0.5);
  cv::Mat1i labels;
  const int count = cv::connectedComponents(rest, labels, 4);
  cv::Mat1b behind(group.size(), 0);
  bool parted = false;
  for (int label = 1; label < count; ++label) {
    const cv::Mat1b piece = labels == label;
    const std::vector<float> values = valuesOf(nearness_, piece & thick);
    const float lead = values.empty() ? 0 : back - quantile(values, 0.9);
    if (lead > 0) behind |= piece;
    parted |= lead > partingStep;
  }
  // One piece that is far behind shows that there is a second thing, to which the nearer pieces belong too.
  if (!parted) return cv::Mat1b::zeros(group.size());
  // So do the scraps that are left of it.
  const cv::Mat1b solid = member | spread(spread(group & ~behind, -2.5), 3);
  return group & ~member & (spread(behind, 1.5) | ~solid);
}

cv::Mat1b Prominence::bodyOf(const cv::Mat1b& region) const {
  const cv::Mat1b open = (rise_ > std::max(leastRise, cv::mean(rise_, region)[0] / 4)) & ~floor_;
  cv::Mat1f low;
  cv::erode(nearness_, low, square(1));
  const cv::Mat1b smooth = highestWithin(nearness_, 1) - low < 2 * leastStep;
  cv::Mat1i labels;
  std::vector<int> reached(cv::connectedComponents(open & smooth, labels, 4));
  for (int i = 0; i < static_cast<int>(labels.total()); ++i) reached[labels(i)] += region(i) != 0 ? 1 : 0;
  reached[0] = 0;
  cv::Mat1b body(labels.size());
  std::ranges::transform(labels, body.begin(),
                         [&](int label) { return reached[label] > blur * blur ? 255 : 0; });
  return (spread(body, 1.5) & open) | region;
}

}  // namespace restage
