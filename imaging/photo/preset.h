#pragma once

#include "imaging/photo/original.h"

namespace restage {

/// `picture` averaged down in linear light, if its longer side is over `longest`.
Original shrunk(Original picture, int longest, const Job& job);

/// Writes `text` in white on a dark plate in the lower right corner.
void addLabel(Original& picture, const std::string& text);

}  // namespace restage
