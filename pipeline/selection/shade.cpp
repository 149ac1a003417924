#include "pipeline/selection/shade.h"

namespace restage {
namespace {

/// Whether `part` is evenly darker than `ground` and of its hue, and not as black as a tyre.
bool looksShaded(const cv::Mat3b& picture, const cv::Mat1b& part, const cv::Mat1b& ground) {
  if (!cv::hasNonZero(part) || !cv::hasNonZero(ground)) return false;
  cv::Scalar mean, deviation;
  cv::meanStdDev(picture, mean, deviation, part);
  const cv::Scalar lit = cv::mean(picture, ground);
  const auto [least, most] =
      std::minmax({mean[0] / (lit[0] + 1), mean[1] / (lit[1] + 1), mean[2] / (lit[2] + 1)});
  return least > 0.3 && most < 0.85 && most < 1.25 * least && deviation[1] < 0.2 * mean[1];
}

}  // namespace

Reading withoutShadow(const Reading& reading, const std::vector<Reading>& others, const cv::Mat3b& picture) {
  const cv::Mat1b all = reading.cells();
  for (const Reading& other : others) {
    const cv::Mat1b object = other.cells();
    const double share = shareIn(all, object);
    if (other.quality < 0.85 || share < 0.3 || share > 0.9 || shareIn(object, all) < 0.95) continue;
    const cv::Mat1b rest = spread(all & ~object, -1.5);
    const cv::Mat1b ground = spread(rest, 8) & ~spread(all, 2);
    // A shadow lies round the foot.
    const bool low =
        cv::boundingRect(rest).br().y > cv::boundingRect(object).br().y - cv::boundingRect(object).height / 4;
    if (low && looksShaded(picture, rest, ground) && !looksShaded(picture, object, ground)) return other;
  }
  return reading;
}

}  // namespace restage
