#include "pipeline/staging/neighbourhood.h"

#include <algorithm>

#include "pipeline/staging/masks.h"

namespace restage {

std::vector<FigurePtr> Neighbourhood::find(const cv::Rect& area, const Mask& except, const Job& job) {
  std::vector<FigurePtr> found;
  const cv::Rect shown = area & photo_.frame();
  if (!sighted() || shown.empty()) return found;
  job.report("Finding neighbours");
  for (const MattePtr& matte :
       selector_->neighbours({shown.tl(), cv::Mat1b(shown.size(), 255)}, except, *space_, job)) {
    const auto known = std::ranges::find(known_, matte, &Figure::matte);
    found.push_back(known != known_.end()
                        ? *known
                        : known_.emplace_back(std::make_shared<Figure>(photo_, *space_, matte, job)));
  }
  return found;
}

cv::Mat1b Neighbourhood::underlay(const Figure& figure) const {
  if (!sighted() || !figure.solid().support) return {};
  return resized(selector_->underlay(*figure.matte(), *space_), space_->depth.size()) > 127;
}

std::vector<FigurePtr> apartFrom(const std::vector<Item>& items, std::vector<FigurePtr> found) {
  std::erase_if(found, [&](const FigurePtr& figure) {
    return std::ranges::any_of(items, [&](const Item& item) {
      return !item.insert && sharedPart(*figure->matte(), *item.matte) > 0.4;
    });
  });
  return found;
}

}  // namespace restage
