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

/// Gives the figure that stands for an item, or null to leave the item out.
using FigureChoice = std::function<const Figure*(const Item&, const Subject&)>;

/// How much of each sample the chosen figures cover, seen from `viewpoint`. Empty if there are none.
cv::Mat1f coverOfChosen(const StageParts& parts, const Edit& edit, const Eigen::Isometry3d& viewpoint,
                        const View& view, const FigureChoice& choose);

}  // namespace restage
