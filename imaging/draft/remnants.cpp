#include "imaging/draft/remnants.h"

#include <opencv2/imgproc.hpp>

#include "core/convex.h"
#include "imaging/draft/sampling.h"

namespace restage {
namespace {

constexpr int leastContact = 8;      // in samples
constexpr double sideBySide = 0.08;  // as a share of the depth
constexpr double reachPerStep = 4;
constexpr double leastReach = 0.08;  // as a share of the contact's length

/// By what share of its depth `other` lies behind `figure`, which it meets at the samples `contact`.
double stepBehind(const Figure& figure, const Figure& other, const View& view,
                  const std::vector<cv::Point>& contact) {
  double step = 0;
  for (const cv::Point& sample : contact) {
    const cv::Point2d pixel = view.toPhoto(sample);
    step += 1 - std::min(figure.pointAt(pixel).z(), figure.solid().box.center.z()) / other.pointAt(pixel).z();
  }
  step /= static_cast<double>(contact.size());
  // The shape of something half hidden is a poor guess, but what begins higher up the picture is farther off.
  const std::optional<Plane>& ground = figure.solid().support;
  if (!ground || !other.solid().support || other.solid().support->distance < 0.6 * ground->distance)
    return step;
  return std::max(step, 1 - sideBySide - footDepth(figure, *ground) / footDepth(other, *ground));
}

/// Clears from `room` the ground in front of `other`.
void keepOffTheGround(const Figure& other, const View& view, cv::Mat1b& room) {
  const Solid& solid = other.solid();
  if (!solid.support) return;
  double nearest = solid.box.center.z();
  for (const Vec3& corner : solid.box.corners())
    nearest = std::min(nearest, solid.support->below(corner).z());
  forEachSample(view.size, [&](int y, int x) {
    const auto ground = solid.support->hit(other.camera().ray(view.toPhoto(cv::Point(x, y))));
    if (ground && ground->z() < 0.97 * nearest) room(y, x) = 0;
  });
}

/// The part of `room` through which `other` reaches down to `ground`, where its foot is hidden. The outline
/// alone would close just below what is `visible`, and leave it floating. It stands behind `front`.
cv::Mat1b stemOf(const Figure& other, const Box& front, const Plane& ground, const View& view,
                 const cv::Mat1b& visible, const cv::Mat1b& room) {
  const double nearest = front.foot().z() + std::min(front.size.x(), front.size.z()) / 2;
  const cv::Rect bounds = cv::boundingRect(visible);
  cv::Mat1b lower = visible.clone();
  lower.rowRange(0, bounds.br().y - std::max(1, bounds.height / 2)) = 0;
  const cv::Rect waist = cv::boundingRect(lower);
  const Camera& camera = other.camera();
  const cv::Point2d middle = view.toPhoto(cv::Point2d(waist.tl() + waist.br()) / 2);
  // A depth model stands whatever it sees of a thing on the ground, so it puts this one too far back.
  const double measured =
      std::min(other.pointAt(middle).z(), std::lerp(footDepth(other, ground), nearest, 0.35));
  const Vec3 away = (ground.below(camera.ray(middle)) - ground.below(Vec3::Zero())).normalized();
  const cv::Mat1b free = spread(visible | room | convexHullOf(lower), 1.5);
  // Its depth is rough, so it is pushed back until no ground shows where it would stand.
  for (int step = 0; step < 12; ++step) {
    const double z = std::max(measured, nearest) * (1 + 0.015 * step);
    const double radius = 0.45 * waist.width / view.scale() * z / camera.focal;
    const Vec3 foot = ground.below(camera.ray(middle) * z) + away * radius;
    cv::Mat1b stem = lower.clone();
    for (int i = 0; i < 24; ++i) {
      const Vec3 rim = foot + Eigen::AngleAxisd(i * CV_PI / 12, ground.normal) * away * radius;
      const cv::Point sample = view.fromPhoto(camera.project(rim));
      if (frameOf(view.size).contains(sample)) stem(sample) = 255;
    }
    stem = convexHullOf(stem);
    if (cv::boundingRect(stem).br().y <= bounds.br().y + 2) break;
    if (cv::countNonZero(stem & ~free) < 0.08 * cv::countNonZero(stem & ~visible)) return stem & room;
  }
  return {};
}

}  // namespace

double footDepth(const Figure& figure, const Plane& ground) {
  double nearest = HUGE_VAL;
  for (const Vec3& sample : figure.samples()) {
    if (const auto point = ground.hit(sample)) nearest = std::min(nearest, point->z());
  }
  return nearest;
}

std::vector<Remnant> remnantsBehind(const Figure& figure, std::vector<std::shared_ptr<const Figure>> others,
                                    const View& view, const cv::Mat1b& hole, const Job& job,
                                    double leastStep) {
  std::ranges::stable_sort(others, std::greater(),
                           [](const auto& other) { return other->solid().box.center.z(); });
  const cv::Rect frame = frameOf(view.size);
  const cv::Rect holeBounds = cv::boundingRect(hole);
  const double nearby = 3 + 0.004 * std::max(holeBounds.width, holeBounds.height);
  std::vector<Remnant> remnants;
  for (auto other = others.begin(); other != others.end(); ++other) {
    job.check();
    const cv::Rect bounds = view.touching((*other)->matte()->bounds());
    const cv::Rect shared = grown(bounds, cvCeil(nearby)) & grown(holeBounds, cvCeil(nearby)) & frame;
    if (bounds.empty() || shared.empty()) continue;
    std::vector<cv::Point> contact;
    cv::findNonZero(spread(hole(shared), nearby) & (coverageIn(*(*other)->matte(), view.part(shared)) > 127),
                    contact);
    if (std::ssize(contact) < leastContact) continue;
    const double step = stepBehind(figure, **other, view.part(shared), contact);
    if (step < leastStep) continue;
    // Things that stand side by side hide next to nothing of each other, however long the outline that they
    // share.
    const cv::Rect along = cv::boundingRect(contact);
    const double reach = std::clamp(reachPerStep * step * figure.camera().focal * view.scale() +
                                        leastReach * std::hypot(along.width, along.height),
                                    1.0, 1.5 * std::max(bounds.width, bounds.height));

    const cv::Rect area = grown(bounds, cvCeil(std::max<double>(reach, bounds.height))) & frame;
    const View part = view.part(area);
    cv::Mat1b visible = coverageIn(*(*other)->matte(), part) > 127;
    cv::Mat1b room = hole(area).clone();
    for (auto nearer = other + 1; nearer != others.end(); ++nearer)
      room |= coverageIn(*(*nearer)->matte(), part) > 127;
    const std::optional<Plane>& ground = figure.solid().support;
    const cv::Mat1b stem = ground && step > sideBySide / 2 && cv::hasNonZero(visible)
                               ? stemOf(**other, figure.solid().box, *ground, part, visible, room)
                               : cv::Mat1b();
    room &= spread(visible, reach) | convexHullOf(visible);
    keepOffTheGround(**other, part, room);
    if (!stem.empty()) {
      room |= stem;
      visible |= stem & hole(area);
    }
    remnants.push_back({{area.tl(), visible}, {area.tl(), room}});
  }
  return remnants;
}

}  // namespace restage
