#pragma once

#include <memory>

#include "imaging/draft/figure.h"
#include "pipeline/selector.h"

namespace restage {

using MattePtr = std::shared_ptr<const Mask>;
using FigurePtr = std::shared_ptr<const Figure>;

/// The things in a photo that the artist has not marked, found as they are needed.
class Neighbourhood {
 public:
  Neighbourhood(Photo photo, std::shared_ptr<const Space> space, std::shared_ptr<const Selector> selector)
      : photo_(std::move(photo)), space_(std::move(space)), selector_(std::move(selector)) {}

  /// Whether there is what it takes to find any.
  bool sighted() const { return selector_ && space_->measured; }

  /// Those that stand out in `area`, apart from `except`.
  std::vector<FigurePtr> find(const cv::Rect& area, const Mask& except, const Job& job);

  /// What `figure` lies on, at the size of the depth map; empty if that cannot be told.
  cv::Mat1b underlay(const Figure& figure) const;

  /// All that were ever found.
  const std::vector<FigurePtr>& known() const { return known_; }

 private:
  Photo photo_;
  std::shared_ptr<const Space> space_;
  std::shared_ptr<const Selector> selector_;
  std::vector<FigurePtr> known_;
};

/// Those of `found` that are not one of the artist's own `items`, found a second time.
std::vector<FigurePtr> apartFrom(const std::vector<Item>& items, std::vector<FigurePtr> found);

}  // namespace restage
