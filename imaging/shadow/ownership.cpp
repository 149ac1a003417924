#include "imaging/shadow/ownership.h"

#include <limits>
#include <opencv2/imgproc.hpp>
#include <queue>

#include "imaging/shadow/refine.h"

namespace restage {
namespace {

constexpr float unreached = std::numeric_limits<float>::infinity();

/// The cost of the cheapest way from `seeds` to each sample. It stays where `width` is positive, and both
/// narrows and changes of `darkness` are dear.
cv::Mat1f travel(const cv::Mat1b& seeds, const cv::Mat1f& width, const cv::Mat1f& darkness) {
  cv::Mat1f cost(seeds.size(), unreached);
  using Step = std::pair<float, int>;
  std::priority_queue<Step, std::vector<Step>, std::greater<>> front;
  const auto reach = [&](const cv::Point& at, float total) {
    if (total >= cost(at) || width(at) == 0) return;
    cost(at) = total;
    front.emplace(total, at.y * cost.cols + at.x);
  };
  std::vector<cv::Point> starts;
  cv::findNonZero(seeds, starts);
  for (const cv::Point& start : starts) reach(start, 0);
  while (!front.empty()) {
    const auto [total, index] = front.top();
    front.pop();
    const cv::Point at(index % cost.cols, index / cost.cols);
    if (total > cost(at)) continue;
    for (const cv::Point& step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const cv::Point next = at + step;
      if (frameOf(cost.size()).contains(next))
        reach(next, total + 0.02F + 1 / (1 + width(next)) + std::abs(darkness(next) - darkness(at)));
    }
  }
  return cost;
}

}  // namespace

cv::Mat1b foreignDarkness(const cv::Mat1f& darkness, const cv::Mat1b& seen, const cv::Mat1b& odd,
                          const cv::Mat1b& object, const Expectation& expected) {
  const double size = expected.size;
  const cv::Mat1f near = morphed(expected.density, cv::MORPH_DILATE, 0.08 * size);
  const cv::Mat1f around = morphed(expected.density, cv::MORPH_DILATE, 0.2 * size);
  // What is faint beside the darkest part nearby is the gap between two shadows.
  const cv::Mat1b dark =
      seen &
      (darkness > cv::max(0.35 * cv::min(morphed(darkness, cv::MORPH_DILATE, 0.04 * size), 1.2), 0.13));
  cv::Mat1f width;
  cv::distanceTransform(dark, width, cv::DIST_L2, cv::DIST_MASK_5);

  const cv::Mat1b beside = spread(object, 2 + 0.02 * size);
  const cv::Mat1b ours =
      ((beside & (near > 0.25)) | (expected.density > cv::max(2 * expected.rivals, 0.3))) & ~odd;
  const cv::Mat1b unexpected = (width > 0.04 * size) & (around < 0.04 + 0.06 * darkness);
  const cv::Mat1b theirs = (expected.rivals > cv::max(2 * near, 0.2)) |
                           (expected.rivalContact & ~beside & (near < 0.5)) | unexpected | (odd & ~beside);
  const cv::Mat1f fromOurs = travel(ours & ~theirs, width, darkness);
  const cv::Mat1b own = fromOurs < travel(theirs, width, darkness);
  // A faint patch that joins neither may be part of a broad, weak shadow.
  const cv::Mat1b foreign = dark & ~own &
                            ~((darkness < 2 * near) & (near > expected.rivals) & ~odd &
                              (fromOurs == static_cast<double>(unreached)));
  return spread(foreign, 2 + 0.04 * size) & ~spread(own, 1) & seen;
}

}  // namespace restage
