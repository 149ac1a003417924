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

    const cv::Rect area = grown(bounds, cvCeil(reach)) & frame;
    const View part = view.part(area);
    const cv::Mat1b visible = coverageIn(*(*other)->matte(), part) > 127;
    cv::Mat1b room = hole(area).clone();
    for (auto nearer = other + 1; nearer != others.end(); ++nearer)
      room |= coverageIn(*(*nearer)->matte(), part) > 127;
    room &= spread(visible, reach) | convexHullOf(visible);
    keepOffTheGround(**other, part, room);
    remnants.push_back({{area.tl(), visible}, {area.tl(), room}});
  }
  return remnants;
}

}  // namespace restage
