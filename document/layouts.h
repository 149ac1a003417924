#pragma once

#include "document/document.h"
#include "geometry/layout_image.h"

/// The scene without its pixels, for other programs. An export is an errand, and ends in `told` or `failed`.
namespace restage {

/// As the photo has it, and as the edit that is shown does.
std::array<Layout, 2> layoutsOf(const Document& document);

/// The files that exportLayouts writes for `path`: with -source and -target before its extension.
std::array<std::filesystem::path, 2> layoutPaths(const std::filesystem::path& path);

/// Writes both at the photo's size, or neither.
void exportLayouts(Document& document, const std::filesystem::path& path);

/// Writes the camera, the floor and the boxes of the edit as glTF.
void exportScene(Document& document, const std::filesystem::path& path);

}  // namespace restage
