#include "imaging/fill/rarity.h"

#include <map>
#include <opencv2/imgproc.hpp>

namespace restage::fill {
namespace {

constexpr int coarseness = 3;
constexpr int probes = 96;
constexpr float common = 0.25F;  // the share of a surface that is like a pixel, from which on it is not rare
constexpr float rare = 0.05F;
const Look likeness(0.4F, 0.15F, 0.15F, 0.14F);  // light changes over a surface more than its tint does

}  // namespace

cv::Mat1f rarityOf(const Looks& looks, const cv::Mat1b& labels, const cv::Mat1b& usable) {
  const cv::Size size((looks.cols + coarseness - 1) / coarseness, (looks.rows + coarseness - 1) / coarseness);
  std::map<uchar, std::vector<std::pair<cv::Point, Look>>> surfaces;
  for (int y = 0; y < looks.rows; y += coarseness) {
    for (int x = 0; x < looks.cols; x += coarseness) {
      if (usable(y, x))
        surfaces[labels(y, x)].emplace_back(cv::Point(x, y) / coarseness, lookAt(looks, {x, y}) / likeness);
    }
  }
  cv::Mat1f rarity(size, 0.F);
  cv::RNG random;
  for (const auto& [label, samples] : surfaces) {
    std::array<Look, probes> others;
    for (Look& other : others) other = samples[random(samples.size())].second;
    for (const auto& [pixel, look] : samples) {
      float share = 0;
      for (const Look& other : others) share += std::max(0.F, 1 - (look - other).square().sum() / 3) / probes;
      rarity(pixel) = std::clamp((common - share) / (common - rare), 0.F, 1.F);
    }
  }
  cv::blur(rarity, rarity, {3, 3});
  cv::resize(rarity, rarity, looks.size());
  return rarity;
}

}  // namespace restage::fill
