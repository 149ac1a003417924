#pragma once

#include "imaging/draft/plate.h"

namespace restage {

/// `figure` as something see-through: its own sheen, edges and print, without what the photo shows behind it.
/// `plate` is the picture without it.
std::shared_ptr<const Figure> asGlass(const Photo& photo, const Figure& figure, const Plate& plate);

}  // namespace restage
