#pragma once

#include "document/document.h"
#include "geometry/layout_image.h"

/// The scene without its pixels, for other programs. An export is an errand, and ends in `told` or `failed`.
namespace restage {

/// A floor and boxes, in the frame of the camera that sees them.
struct Layout {
  Camera camera;
  std::optional<Checkerboard> board;
  std::vector<Box> boxes;

  cv::Mat3b draw(const cv::Size& size) const { return drawLayout(camera.resizedTo(size), board, boxes); }
};

/// As the photo has it, and as the edit that is shown does.
std::array<Layout, 2> layoutsOf(const Document& document);

/// The files that exportLayouts writes for `path`: with -source and -target before its extension.
std::array<std::filesystem::path, 2> layoutPaths(const std::filesystem::path& path);

/// Writes both at the photo's size, or neither.
void exportLayouts(Document& document, const std::filesystem::path& path);

/// Writes the camera, the floor and the boxes of the edit as glTF.
void exportScene(Document& document, const std::filesystem::path& path);

}  // namespace restage
