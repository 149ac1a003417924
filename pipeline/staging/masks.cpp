#include "pipeline/staging/masks.h"

#include "scene/stroke.h"

namespace restage {

double sharedPart(const Mask& mask, const Mask& other) {
  const cv::Rect shared = mask.bounds() & other.bounds();
  return shared.empty() ? 0 : cv::sum(cv::min(mask(shared), other(shared)))[0] / cv::sum(mask.pixels)[0];
}

Mask united(const Mask& mask, const Mask& other) {
  const cv::Rect bounds = mask.bounds() | other.bounds();
  if (bounds.empty()) return {};
  return {bounds.tl(), cv::max(mask.cut(bounds), other.cut(bounds))};
}

bool touch(const Mask& mask, const Mask& other) {
  const int gap = 4 + cvRound(0.02 * std::sqrt(mask.bounds().area()));
  const cv::Rect shared = grown(mask.bounds(), gap) & grown(other.bounds(), gap);
  return !shared.empty() && cv::hasNonZero(spread(mask.cut(shared) > 127, gap) & (other.cut(shared) > 127));
}

Mask paintedNear(const std::vector<Stroke>& strokes, const cv::Rect& area, const cv::Size& frame) {
  Mask added;
  Mask erased;
  for (const Stroke& stroke : strokes) {
    if ((boundsOf(stroke) & area).empty()) continue;
    if (stroke.erases) {
      added = painted(added, stroke, frame);
      erased = painted(erased, {stroke.points, stroke.radius, false}, frame);
    } else if (Mask fresh = painted({}, stroke, frame); !fresh.empty()) {
      fresh.pixels -= erased.cut(fresh.bounds());
      added = united(added, trimmed(fresh));
    }
  }
  return added;
}

}  // namespace restage
