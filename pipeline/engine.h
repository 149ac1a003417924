#pragma once

#include <string>

namespace restage {

/// The engine that renders when `wanted` is asked for: that one, or for "auto" the best there is.
/// Throws Error, which lists the choices, for any other name.
std::string chooseEngine(const std::string& wanted);

}  // namespace restage
