#include "geometry/space/evidence.h"

#include <Eigen/Geometry>

#include "geometry/robust.h"

namespace restage::fitting {
namespace {

/// An edge's direction is uncertain by this many pixels over its length, and by an angle for the lens's
/// faults.
constexpr double endError = 0.25, lensError = 0.18 * degree;
/// The odds that an edge runs upright, or along one level direction, against that it runs anyhow.
constexpr float uprightOdds = 0.35, levelOdds = 0.09;
/// Neighbouring edges are far from independent: one of `fullLength` pixels counts as `edgeWeight` of a
/// measurement, and all together as `mostEdgeWeight` at most.
constexpr double fullLength = 60, edgeWeight = 0.5, mostEdgeWeight = 55;

constexpr double hintWeight = 2;
/// The depth model draws most floors level in the picture, however the camera was rolled.
constexpr double groundRollError = 6 * degree;
constexpr double wallLeanError = 14 * degree, wallWeight = 3;
constexpr size_t mostFacets = 150;
/// Of the logarithm of the gap between the least disparity and that at infinity.
constexpr double shiftSpread = 0.6;
constexpr double nearestShift = 0.08;

constexpr double usualFocal = 0.85, focalSpread = 0.3;  // A 37 mm lens on a full frame.
constexpr double usualRoll = 3 * degree;
constexpr double usualPitch = 18 * degree, pitchSpread = 16 * degree;

/// The log likelihood of an error of so many deviations, with heavy tails.
double surprise(double deviations) {
  return -2.5 * std::log1p(squared(deviations) / 4);
}

bool onGround(const Segment& segment, const Layout& layout) {
  if (!layout.ground) return false;
  const cv::Mat1b& mask = layout.ground->mask;
  int votes = 0;
  for (const double t : {0.1, 0.3, 0.5, 0.7, 0.9}) {
    const cv::Point pixel = segment.from + (segment.to - segment.from) * t;
    votes += pixel.inside({{}, mask.size()}) && mask(pixel);
  }
  return votes >= 3;
}

/// How much more common than average the direction of `segment` is among `segments`. Foreshortening lays
/// most clutter flat, so a flat edge that points at a vanishing point proves less than another.
double commonness(const Segment& segment, const std::vector<Segment>& segments) {
  const double width = 8 * degree;
  const cv::Point2d direction = segment.direction();
  double sum = 0;
  for (const Segment& other : segments)
    sum += std::exp(-squared(direction.cross(other.direction()) / width) / 2);
  return std::lerp(1.0, sum * std::sqrt(CV_PI / 2) / width / segments.size(), 0.5);
}

double wallScore(const std::vector<Facet>& facets, const View& view, double shift) {
  const Vec3 up = view.up();
  const size_t step = 1 + facets.size() / mostFacets;
  double sum = 0;
  for (size_t i = 0; i < facets.size(); i += step) {
    const double rise = squared(view.inSpace(facets[i].plane, shift).normalized().dot(up));
    sum += 1 / (1 + std::min(rise, 1.05 - rise) / (2 * squared(wallLeanError)));
  }
  return 2 * wallWeight * sum / mostFacets;
}

}  // namespace

LineEvidence::LineEvidence(const ViewClues& clues) {
  const auto count = std::ssize(clues.segments);
  for (Eigen::ArrayXf* array :
       {&x_, &y_, &alongX_, &alongY_, &variance_, &weight_, &offGround_, &rarity_, &steep_})
    array->resize(count);
  for (int i = 0; i < count; ++i) {
    const Segment& segment = clues.segments[i];
    const Vec3 place = placeOf(segment.middle(), clues.frame);
    x_[i] = place.x();
    y_[i] = place.y();
    alongX_[i] = segment.direction().x;
    alongY_[i] = segment.direction().y;
    variance_[i] = squared(endError / segment.length()) + squared(5 * segment.error) + squared(lensError);
    weight_[i] = edgeWeight * std::min(segment.length() / fullLength, 2.0);
    rarity_[i] = 1 / commonness(segment, clues.segments);
    steep_[i] = std::abs(alongY_[i]) > 0.8 ? std::min(segment.length() / 30, 1.5) : 0;
    offGround_[i] = !onGround(segment, clues.layout);
  }
  // The stripes of one thing that leans are one witness, however many they are.
  constexpr float column = 0.06F, mostInColumn = 5;
  const Eigen::ArrayXf steep = steep_ * offGround_;
  for (int i = 0; i < count; ++i)
    steep_[i] /= std::max(1.F, ((x_ - x_[i]).abs() < column).select(steep, 0).sum() / mostInColumn);
  weight_ /= std::max(1.0, weight_.sum() / mostEdgeWeight);
}

LineEvidence::Fit LineEvidence::toward(const Vec3& direction, const View& view, double slack) const {
  const Eigen::Vector3f point(direction.x() * view.focal + direction.z() * view.centre.x,
                              direction.y() * view.focal + direction.z() * view.centre.y, direction.z());
  const auto dx = point.x() - x_ * point.z();
  const auto dy = point.y() - y_ * point.z();
  const auto variance = variance_ + static_cast<float>(squared(slack));
  // Student's density with three degrees of freedom, over that of a direction taken at random.
  const auto spread = 3 * variance * (dx.square() + dy.square()) + 1e-12f;
  return 2 * (3 * variance).rsqrt() * (spread / (spread + (dx * alongY_ - dy * alongX_).square())).square();
}

LineEvidence::Fit LineEvidence::upright(const View& view, double slack) const {
  return uprightOdds * offGround_ * toward(view.up(), view, slack);
}

LineEvidence::Fit LineEvidence::level(const View& view, double yaw, double slack) const {
  const Vec3 up = view.up(), right(std::cos(view.roll), std::sin(view.roll), 0);
  const Vec3 along = right * std::cos(yaw) + up.cross(right) * std::sin(yaw);
  return levelOdds * toward(along, view, slack).max(toward(up.cross(along), view, slack));
}

double LineEvidence::score(const Fit& fit) const {
  return (weight_ * (1 + rarity_ * fit).log()).sum();
}

double LineEvidence::uprightScore(const View& view) const {
  return (steep_ * (1 + upright(view, 0.7 * degree) / uprightOdds / 6).log()).sum();
}

double shiftFor(const Ground& ground, const View& view) {
  // The ground's plane is read at the horizon, straight up the picture from the ground's middle.
  const Vec3 up = view.up();
  const double drop =
      -Vec3(ground.middle.x() - view.centre.x, ground.middle.y() - view.centre.y, view.focal).dot(up) /
      up.head<2>().norm();
  return ground.plane.dot(ground.middle) - drop * ground.plane.head<2>().norm();
}

double layoutScore(const Layout& layout, const View& view) {
  if (!layout.ground) return wallScore(layout.others, view, usualShift);
  const Ground& ground = *layout.ground;
  const double shift = shiftFor(ground, view);
  // Nothing lies beyond infinity, so the shift is below the least disparity, which is 0.
  const double gap = std::max(-shift, 0.0) + nearestShift;
  return surprise((view.roll - ground.roll()) / groundRollError) -
         squared(std::max(shift, 0.0) / nearestShift) / 2 +
         surprise(std::log(gap / (nearestShift - usualShift)) / shiftSpread) +
         wallScore(layout.others, view, std::min(shift, 0.0) - 0.01);
}

double hintScore(const ViewHint& hint, const View& view) {
  const Vec3 error = view.centred().coordinates() - hint.mean;
  return hintWeight * hint.trust * surprise(std::sqrt(error.dot(hint.precision * error)));
}

double habitScore(const View& view, bool seesGround) {
  return surprise(view.roll / usualRoll) - squared(std::log(view.focal / usualFocal) / focalSpread) / 2 +
         surprise((view.centred().pitch - (seesGround ? usualPitch : 0)) / pitchSpread);
}

}  // namespace restage::fitting
