#include "pipeline/selection/underlay.h"

namespace restage {

cv::Mat1b underlayOf(const Sight& whole, const Prominence& prominence, const cv::Mat1b& own) {
  constexpr int clicks = 3;
  constexpr double leastSurrounded = 0.3;
  const cv::Rect bounds = cv::boundingRect(own);
  const Reading frame{whole.area(), cv::Mat1f(whole.grid(), 0.F)};
  cv::Mat1b ring = spread(own, 5) & ~spread(own, 2);
  ring.rowRange(0, std::max(0, bounds.br().y - std::min(bounds.height, bounds.width) / 2)) = 0;

  cv::Mat1b best(own.size(), 0);
  double most = leastSurrounded;
  cv::Mat1b open = ring.clone();
  for (int click = 0; click < clicks && shareIn(ring, open) > 0.25; ++click) {
    const cv::Point cell = heartOf(open);
    cv::circle(open, cell, 2 + bounds.width / 4, 0, cv::FILLED);
    for (const Reading& answer : whole.read({{frame.pixelAt(cell)}})) {
      const cv::Mat1b cells = answer.cells() & ~own;
      const double level = shareIn(cells, prominence.level() | prominence.floor());
      const double merit =
          shareIn(ring, cells) * std::min(1.0, level / 0.7) * std::min(1.0, 0.45 + answer.firmness * 0.8);

      if (shareIn(own, answer.cells()) < 0.5 && merit > most) std::tie(best, most) = std::pair{cells, merit};
    }
    open &= ~best;
  }
  return best;
}

}  // namespace restage
