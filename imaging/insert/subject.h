#pragma once

#include "imaging/draft/parts.h"

namespace restage {

/// The figure and shadow of an added `item`, lit like `photo`. `examples` are shadows found in that photo.
Subject insertedSubject(const Photo& photo, const Space& space, const Item& item,
                        const std::vector<std::shared_ptr<const Shadow>>& examples);

}  // namespace restage
