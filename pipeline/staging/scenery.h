#pragma once

#include "imaging/draft/parts.h"
#include "pipeline/stager.h"

namespace restage {

/// Makes what one photo needs to be seen from elsewhere, and keeps it for as long as the edits do.
class SceneShop {
 public:
  SceneShop(Photo photo, std::shared_ptr<const Space> space, std::shared_ptr<const Selector> selector);

  /// Adds the scenery to `parts`, which were made for `edit`, and at full quality the mending for its camera.
  void furnish(StageParts& parts, const Edit& edit, Quality quality, const Job& job);

 private:
  using Mattes = std::vector<std::shared_ptr<const Mask>>;

  void updateScenery(const Mattes& loose, Quality quality, const Job& job);

  Photo photo_;
  std::shared_ptr<const Space> space_;
  std::shared_ptr<const Selector> selector_;
  std::optional<Mattes> things_;

  std::shared_ptr<const orbit::Scenery> scenery_;
  Mattes loose_;
  Quality quality_ = Quality::preview;

  std::shared_ptr<const orbit::Mending> mending_;
  std::vector<std::shared_ptr<const Plate>> mendedOver_;
};

}  // namespace restage
