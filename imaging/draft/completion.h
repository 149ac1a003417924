#pragma once

#include "imaging/draft/figure.h"

namespace restage {

/// `figure` with what the frame and those of `others` that stand before it hide of it, guessed from its
/// outline and its own pixels. Null if nothing is hidden. `box`, if any, is the artist's own.
std::shared_ptr<const Figure> completed(const Photo& photo, const Space& space,
                                        const std::shared_ptr<const Figure>& figure,
                                        const std::vector<std::shared_ptr<const Figure>>& others,
                                        const std::optional<Box>& box, const Job& job);

}  // namespace restage
