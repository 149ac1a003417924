#pragma once

#include "imaging/draft/plate.h"
#include "imaging/fill.h"

/// Ground that comes from where the artist says, in the light of the place that it goes to.
namespace restage {

/// Fills the hole of `task`, whose image still shows `object` and its shadow, from `clean`, and widens
/// `region` to all that the object had changed. Returns nothing if the plate shows the object too.
std::optional<LinearImage> fromCleanPlate(const FillTask& task, const LinearImage& clean,
                                          const cv::Mat1b& object, cv::Mat1b& region, const Job& job);

/// What `cloning` paints over the photo and the plates `under` it. Null if it misses the frame.
std::shared_ptr<const Plate> cloned(const Photo& photo, const Camera& camera, const Surfaces& surfaces,
                                    const Cloning& cloning,
                                    const std::vector<std::shared_ptr<const Plate>>& under);

}  // namespace restage
