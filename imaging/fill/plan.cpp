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

constexpr double fatigue = 0.25;  // what a visit leaves of the interest in a place
constexpr int batchSize = 2;      // fixed, so that the result does not depend on the number of cores

using Places = std::array<cv::Point, batchSize>;

class Planner {
 public:
  Planner(const Canvas& canvas, const Job& job) : canvas_(canvas), job_(job), mosaic_(canvas) {}

  Mosaic plan() && {
    const cv::Rect bounds = cv::boundingRect(canvas_.hole);
    const double area = cv::countNonZero(canvas_.hole);
    const int whole = std::max(bounds.width, bounds.height) / 2 + leastRadius;
    const cv::Point middle = (bounds.tl() + bounds.br()) / 2;
    improve({middle, middle}, whole);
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
    for (int i = 0; i < count && !(untilComplete && mosaic_.complete()); i += batchSize) {
      const cv::Mat1f costs = mosaic_.costs();
      cv::Mat1f nearby;
      cv::blur(costs.mul(costs), nearby, {cells | 1, cells | 1});
      Places places;
      for (cv::Point& place : places) {
        cv::Point worst;
        cv::minMaxLoc(nearby.mul(interest), nullptr, nullptr, nullptr, &worst, costs > 0);
        interest(squareRound(worst, cells * 2 / 3) & frameOf(interest.size())) *= fatigue;
        place = worst * cellSide;
      }
      improve(places, radius);
    }
  }

  void improve(const Places& places, int radius) {
    job_.check();
    std::array<std::vector<Copy>, batchSize> found;
    const uint64 seed = random_.next();
    cv::parallel_for_({0, batchSize}, [&](const cv::Range& range) {
      for (int i = range.start; i < range.end; ++i) {
        cv::RNG random(seed * batchSize + i);
        const Focus focus = focusOn(canvas_, mosaic_, places[i], radius, random);
        if (!focus.pixels.empty()) found[i] = searchCopies(canvas_, focus, mosaic_.copies(), random);
      }
    });
    for (int i = 0; i < batchSize; ++i) {
      for (const Copy& copy : found[i]) {
        job_.check();
        mosaic_.offer(copy, squareRound(places[i], cvRound(reach * radius)));
      }
    }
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
