#pragma once

#include "imaging/fill/focus.h"

namespace restage::fill {

/// A few different copies that suit `focus`, best first. Each slides the picture along the focus's plane, or
/// flat across itself. What is `known` to have worked elsewhere is tried among the rest.
std::vector<Copy> searchCopies(const Canvas& canvas, const Focus& focus, const std::vector<Copy>& known,
                               cv::RNG& random);

}  // namespace restage::fill
