#pragma once

#include <algorithm>
#include <filesystem>

namespace restage {

/// With its dot, in lower case.
inline std::string lowerExtension(const std::filesystem::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace restage
