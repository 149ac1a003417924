#pragma once

#include <vector>

#include "imaging/draft/mover.h"

namespace restage {

/// A thing that stays as the photo shows it.
struct Bystander {
  const Figure* figure = nullptr;
  int order = 0;
};

/// The part that each thing on a stage plays in one edit. It points into both.
struct Cast {
  Cast(const StageParts& parts, const Edit& edit);

  std::vector<const Subject*> departed;              ///< In the order of their plates.
  std::vector<std::shared_ptr<const Plate>> plates;  ///< Theirs, and then the clonings.
  std::vector<Mover> movers;                         ///< Back to front.
  std::vector<Bystander> bystanders;
};

/// Whether `bystander` is in front of `mover`. It is decided once for the whole of both, because depth is
/// far too coarse to cut an edge.
bool hides(const Bystander& bystander, const Mover& mover);

}  // namespace restage
