#pragma once

#include <memory>

#include "imaging/draft/parts.h"
#include "pipeline/stager.h"

namespace restage {

/// Makes the figures, shadows and plates of one photo, and keeps each for as long as the edits need it.
class Props {
 public:
  Props(const Photo& photo, const std::shared_ptr<const Space>& space,
        std::shared_ptr<const Selector> selector);
  ~Props();

  /// All that the items of `edit` need, as the photo's own camera sees them.
  StageParts prepare(const Edit& edit, Quality quality, const Job& job);

  /// The things that stand out in `area`, apart from `except`. They are among the neighbours from then on.
  std::vector<std::shared_ptr<const Figure>> findNeighbours(const cv::Rect& area, const Mask& except,
                                                            const Job& job);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace restage
