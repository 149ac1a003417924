#include "imaging/finish/growth.h"

#include "imaging/draft/sampling.h"
#include "imaging/finish/blur.h"

namespace restage {
namespace {

/// The faintest change that can be seen, in sRGB from 0 to 1. One must be twice as strong somewhere to count.
constexpr float faintest = 0.012F;
/// In pixels of the engine's picture.
constexpr double featherWidth = 8;

}  // namespace

cv::Mat1b grownRegion(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& region) {
  const cv::Mat3f difference = softened(picture - guide, 3);
  cv::Mat1f size;
  cv::sqrt(greyOf(difference.mul(difference)), size);
  const float least = std::max(faintest, 3 * medianSize(size, ~region));
  const cv::Mat1b near = spread(region, 0.75 * std::sqrt(cv::countNonZero(region)));
  cv::Mat1i labels;
  const int count = cv::connectedComponents((size > least) & near, labels);
  const cv::Mat1b adjoining = spread(region, 3);
  std::vector<bool> touches(count), strong(count);
  for (int i = 0; i < static_cast<int>(labels.total()); ++i) {
    if (adjoining(i) != 0) touches[labels(i)] = true;
    if (size(i) > 2 * least) strong[labels(i)] = true;
  }
  cv::Mat1b taken(region.size());
  forEachSample(taken.size(), [&](int y, int x) {
    const int label = labels(y, x);
    taken(y, x) = label > 0 && touches[label] && strong[label] ? 255 : 0;
  });
  return region | spread(taken, 3);
}

cv::Mat1f featherOf(const cv::Mat1b& region, const View& view, const cv::Size& frame) {
  cv::Mat1f weight;
  cv::distanceTransform(region == 0, weight, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  const auto fade = [](bool open, int fromEdge) { return open ? ramp(fromEdge, 1, 2 * featherWidth) : 1; };
  forEachSample(view.size, [&](int y, int x) {
    weight(y, x) = (1 - ramp(weight(y, x), 1, featherWidth)) * fade(view.area.x > 0, x) *
                   fade(view.area.y > 0, y) * fade(view.area.br().x < frame.width, view.size.width - 1 - x) *
                   fade(view.area.br().y < frame.height, view.size.height - 1 - y);
  });
  return weight;
}

}  // namespace restage
