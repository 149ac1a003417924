#pragma once

#include <vector>

#include "imaging/draft/parts.h"

namespace restage {

/// An item that is drawn somewhere the photo does not show it.
struct Mover {
  const Item* item = nullptr;
  const Subject* subject = nullptr;
  Placement placement;

  const Figure& figure() const { return *subject->figure; }
  Shading shading() const {
    return {subject->shadow->lighting, placement.shape.inverse().transpose(), item->insert != nullptr};
  }
  /// The pixels of the photo that it or its shadow can reach.
  cv::Rect2d reach() const;
};

/// A thing that stays as the photo shows it.
struct Bystander {
  const Figure* figure = nullptr;
  int order = 0;
};

/// The part that each thing on a stage plays in one edit. It points into both.
struct Cast {
  Cast(const StageParts& parts, const Edit& edit);

  std::vector<const Subject*> departed;  ///< In the order of their plates.
  std::vector<Mover> movers;             ///< Back to front.
  std::vector<Bystander> bystanders;
};

/// Whether `bystander` is in front of `mover`. It is decided once for the whole of both, because depth is
/// far too coarse to cut an edge.
bool hides(const Bystander& bystander, const Mover& mover);

}  // namespace restage
