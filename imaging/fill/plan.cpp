#include "imaging/fill/plan.h"

#include <opencv2/imgproc.hpp>

#include "imaging/fill/search.h"

namespace restage::fill {
namespace {

constexpr int leastRadius = 14;
constexpr double shrinking = 0.65;  // of the radius, from one pass to the next
constexpr int mostPerPass = 20;
constexpr int mostRepairs = 150;
constexpr double reach = 2.5;  // of a copy, in radii of its focus

class Planner {
 public:
  Planner(const Canvas& canvas, const Job& job) : canvas_(canvas), job_(job), mosaic_(canvas) {}

  Mosaic plan() && {
    const cv::Rect bounds = cv::boundingRect(canvas_.hole);
    const double area = cv::countNonZero(canvas_.hole);
    const int whole = std::max(bounds.width, bounds.height) / 2 + leastRadius;
    for (int i = 0; i < 2; ++i) improve((bounds.tl() + bounds.br()) / 2, whole);
    for (int radius = cvRound(whole * shrinking); radius >= leastRadius; radius = cvRound(radius * shrinking))
      pass(radius, std::min(mostPerPass, 3 + cvRound(area / (2. * radius * radius))), false);
    pass(leastRadius, mostRepairs, true);
    return std::move(mosaic_);
  }

 private:
  /// Visits the `count` costliest places.
  void pass(int radius, int count, bool untilComplete) {
    cv::Mat1f interest(mosaic_.costs().size(), 1.F);
    const int cells = radius / cellSide;
    for (int i = 0; i < count && !(untilComplete && mosaic_.complete()); ++i) {
      const cv::Mat1f costs = mosaic_.costs();
      cv::Mat1f nearby;
      cv::blur(costs.mul(costs), nearby, {cells | 1, cells | 1});
      cv::Point worst;
      cv::minMaxLoc(nearby.mul(interest), nullptr, nullptr, nullptr, &worst, costs > 0);
      improve(worst * cellSide, radius);
      interest(grown({worst, cv::Size(1, 1)}, cells * 2 / 3) & frameOf(interest.size())) *= 0.25;
    }
  }

  void improve(const cv::Point& place, int radius) {
    job_.check();
    const Focus focus = focusOn(canvas_, mosaic_, place, radius, random_);
    if (focus.pixels.empty()) return;
    for (const Copy& copy : searchCopies(canvas_, focus, mosaic_.copies(), random_))
      mosaic_.offer(copy, grown({place, cv::Size(1, 1)}, cvRound(reach * radius)));
  }

  const Canvas& canvas_;
  const Job& job_;
  Mosaic mosaic_;
  cv::RNG random_;
};

}  // namespace

Mosaic planMosaic(const Canvas& canvas, const Job& job) {
  return Planner(canvas, job).plan();
}

}  // namespace restage::fill
