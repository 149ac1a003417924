#include "geometry/solid/relief.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "geometry/robust.h"

namespace restage {
namespace {

/// Things are on average this much thinner than their outlines are wide.
constexpr double roundness = 0.8;
/// An upright card seen from farther above than this is leaned back, as it would be edge on.
constexpr double steepestCard = 40 * degree;
/// The network's share in the shape, for an object whose span is 8 and 60 times the network's blur.
constexpr double leastTrust = 0.35, mostTrust = 0.65;
/// The share of the network's lean that is kept where it differs from the outline's.
constexpr double leanTrust = 0.7;
/// A foot is a tip of the outline no higher above the support, by the first estimate, than this many spans.
constexpr double highestFoot = 0.45;
constexpr double footReach = 0.3;

/// Fills the outline with the largest balls that fit, their centres on `card`. A round thing then comes out
/// round and a tall one upright.
Relief inflated(const Closeup& closeup, const cv::Mat1f& card) {
  cv::Mat1f front(card.size(), 0.f), back(card.size(), HUGE_VALF), peaks;
  cv::dilate(closeup.room, peaks, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  std::vector<cv::Point> centres;
  cv::findNonZero(closeup.mask & (closeup.room > peaks - 0.65), centres);
  for (const cv::Point& centre : centres) {
    const float radius = closeup.room(centre), level = card(centre),
                scale = level * roundness / closeup.camera.focal;
    const cv::Rect ball = grown({centre, cv::Size(1, 1)}, cvFloor(radius)) & frameOf(card.size());
    for (int y = ball.y; y < ball.br().y; ++y)
      for (int x = ball.x; x < ball.br().x; ++x) {
        const float bulge = squared(radius) - squared(x - centre.x) - squared(y - centre.y);
        if (bulge <= 0) continue;
        front(y, x) = std::max(front(y, x), level + scale * std::sqrt(bulge));
        back(y, x) = std::min(back(y, x), level - scale * std::sqrt(bulge));
      }
  }
  const cv::Mat1b covered = front > 0;
  cv::Mat1f thickness = (front - back) / front;
  thickness.setTo(0, ~covered);
  return {blurred(interpolated(front, covered), 1 + 0.04 * closeup.span), thickness};
}

/// The lowest samples of parts that reach down, such as legs and wheels.
std::vector<cv::Point> tipsOf(const Closeup& closeup) {
  const int reach = cvCeil(0.07 * closeup.span) + 1;
  std::vector<cv::Point> tips, outline;
  cv::findNonZero(closeup.room == 1, outline);
  for (const cv::Point& point : outline) {
    const cv::Rect below =
        cv::Rect(point.x - reach, point.y + 1, 2 * reach + 1, reach) & frameOf(closeup.mask.size());
    if (!cv::hasNonZero(closeup.mask(below))) tips.push_back(point);
  }
  return tips;
}

/// `inverse` bent so that its feet are on `support`, and nothing is below it.
cv::Mat1f planted(const Closeup& closeup, const cv::Mat1f& inverse, const cv::Mat1f& support) {
  const cv::Mat1f gap = support - inverse;
  cv::Mat1b feet = closeup.mask & (gap > 0);
  feet(closeup.lowest) = 255;
  for (const cv::Point& tip : tipsOf(closeup))
    if (-gap(tip) < highestFoot * closeup.spanAngle() * inverse(tip) &&
        closeup.lowest.y - tip.y < 0.6 * closeup.span)
      feet(tip) = 255;
  cv::Mat1f bend(inverse.size(), 0.f);
  gap.copyTo(bend, feet);
  const cv::Mat1b known = feet | (closeup.mask & ~spread(feet, footReach * closeup.span));
  cv::Mat1f result = inverse + blurred(interpolated(bend, known), 1);
  cv::Mat1f(cv::max(result, support)).copyTo(result, closeup.mask);
  return result;
}

/// The network's share in the shape: it sees a large object better.
double trustIn(const Closeup& closeup) {
  return std::lerp(leastTrust, mostTrust, ramp(closeup.span / closeup.blur, 8, 60));
}

Relief standing(const Closeup& closeup, const cv::Mat1f& own, const cv::Mat1f& support) {
  const auto meanOf = [&](const cv::Mat& image) { return cv::mean(image, closeup.mask)[0]; };
  Relief relief = inflated(closeup, uprightCard(closeup));
  const float contact = support(closeup.lowest);
  // Heights are excesses of inverse depth over the support's, in which planes stay planes.
  const cv::Mat1f expected = relief.inverse * (contact / relief.inverse(closeup.lowest)) - support -
                             0 * closeup.spanAngle() * contact;
  const cv::Mat1f seen = own - support;
  const double tallness = meanOf(seen) / std::max(meanOf(expected), 1e-9);
  // The network often makes an object stand out too far, but when it shows one lying flat it is right,
  // unless the object is too small for it to see.
  const double lying = (1 - ramp(tallness, 0.1, 0.45)) * ramp(closeup.span / closeup.blur, 4, 10);
  const cv::Mat1f scaled = seen / std::max(tallness, 1.0);
  const double trust = trustIn(closeup);
  const cv::Mat1f upright =
      expected * (1 - trust) + (scaled + (meanOf(expected) - meanOf(scaled)) * leanTrust) * trust;
  relief.inverse = planted(closeup, support + upright * (1 - lying) + scaled * lying, support);
  relief.thickness *= 1 - lying;
  return relief;
}

Relief floating(const Closeup& closeup, const cv::Mat1f& own) {
  Relief relief = inflated(closeup, uprightCard(closeup));
  const double scale = cv::mean(own, closeup.mask)[0] / cv::mean(relief.inverse, closeup.mask)[0];
  relief.inverse = own * mostTrust + relief.inverse * (scale * (1 - mostTrust));
  return relief;
}

}  // namespace

cv::Mat1f uprightCard(const Closeup& closeup) {
  const Vec3 sight = closeup.middle.normalized();
  const double rise = -closeup.up.dot(sight);
  const double lean = std::clamp(std::asin(std::clamp(rise, -1.0, 1.0)), -steepestCard, steepestCard);
  const Vec3 normal = sight * std::cos(lean) + (closeup.up + rise * sight).normalized() * std::sin(lean);
  const cv::Mat1f card = cv::max(inverseDepthOf({-normal, 1}, closeup.camera), 0.1);
  return card / card(closeup.lowest);
}

Relief shapeRelief(const Closeup& closeup, const cv::Mat1f& own, const Footing& footing) {
  Relief relief = footing.touchesInView
                      ? standing(closeup, own, inverseDepthOf(*footing.support, closeup.camera))
                      : floating(closeup, own);
  const double middle = cv::mean(relief.inverse, closeup.mask)[0];
  relief.inverse = interpolated(cv::max(relief.inverse, middle / 4), closeup.mask);
  return relief;
}

}  // namespace restage
