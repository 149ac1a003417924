#include "pipeline/selection/loads.h"

namespace restage {
namespace {

constexpr int mostLoadClicks = 6;
constexpr double largestLoad = 0.3;  // as a share of its carrier
constexpr double reach = 5;          // in cells

/// Whether `load` lies above `carrier` and within its width, which little that merely stands behind it does.
bool sitsOn(const cv::Mat1b& load, const cv::Mat1b& carrier) {
  const cv::Rect top = cv::boundingRect(load), base = cv::boundingRect(carrier);
  const int slack = 1 + base.width / 10;
  return cv::countNonZero(load) < largestLoad * cv::countNonZero(carrier) && top.x >= base.x - slack &&
         top.br().x <= base.br().x + slack && top.br().y < base.y + base.height / 2;
}

}  // namespace

std::vector<Reading> loadsOf(const Sight& whole, const Prominence& prominence, const Reading& carrier) {
  std::vector<Reading> loads;
  const cv::Mat1b own = carrier.cells();
  cv::Mat1b taken = own.clone();
  cv::Mat1b open = prominence.levelWith(own, reach) & ~own;
  const cv::Rect bounds = cv::boundingRect(own);
  open &= cv::Mat1b(
      Mask{bounds.tl() - cv::Point(0, cvCeil(reach)), cv::Mat1b(bounds.height / 2, bounds.width, 255)}.cut(
          frameOf(own.size())));
  for (int click = 0; click < mostLoadClicks && cv::hasNonZero(spread(open, -1)); ++click) {
    const cv::Point cell = heartOf(open);
    cv::circle(open, cell, cvCeil(reach), 0, cv::FILLED);
    std::optional<Reading> best;
    for (const Reading& answer : whole.read({{carrier.pixelAt(cell)}})) {
      const Reading load = answer.without(own);
      const cv::Mat1b cells = spread(spread(load.cells(), -1), 1);
      const bool fits = cv::hasNonZero(cells) && sitsOn(cells, own);

      if (fits && answer.firmness > 0.5 && prominence.carries(taken, cells) &&
          shareIn(cells, prominence.levelWith(own, bounds.height / 2.0)) > 0.6 &&
          (!best || load.size() > best->size()))
        best = load.without(~spread(cells, 1));
    }
    if (!best) continue;
    taken |= best->cells();
    open &= ~best->cells();
    loads.push_back(*best);
  }
  return loads;
}

}  // namespace restage
