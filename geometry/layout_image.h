#pragma once

#include <Eigen/Geometry>
#include <array>
#include <span>

#include "geometry/solid.h"

/// The pictures of boxes on a checkerboard that Thinking in Boxes (Bhat et al.) conditions on.
namespace restage {

/// `left` and `right` are the viewer's, facing the front.
enum class Face { front, back, top, bottom, left, right };
inline constexpr std::array allFaces{Face::front,  Face::back, Face::top,
                                     Face::bottom, Face::left, Face::right};

/// The published, pale sRGB colour.
cv::Vec3b colourOf(Face face);

/// The strong colour that it is a tint of, for showing to the artist.
cv::Vec3b strongColourOf(Face face);

using Quad = std::array<Vec3, 4>;

/// The same box, with the face `front` quarter turns counter-clockwise from its depth axis as its front.
Box facing(const Box& box, int front);

/// The corners of a face, counter-clockwise seen from outside. The front is along the depth axis.
Quad cornersOf(const Box& box, Face face);

/// A square of tiles on a floor.
struct Checkerboard {
  Vec3 centre;
  Vec3 right, nearer;  ///< Unit vectors along its sides.
  double side = 1;
  int tiles = 8;  ///< Along each side.
};

/// The square twice as wide as the footprint of `boxes`, squared to the photo's camera. Without boxes it
/// lies under the lower middle of the frame. Give it the boxes of both the source and the target, so that the
/// two layouts share one floor.
Checkerboard checkerboardUnder(const Camera& camera, const Plane& floor, std::span<const Box> boxes);

/// The published wide mode: 14 times as wide, with tiles of the same size.
Checkerboard widened(const Checkerboard& board);

struct Tile {
  Quad corners;  ///< Counter-clockwise seen from above.
  cv::Vec3b colour;
};

/// All tiles in their published colours. Each of the three bands of depth starts its rows afresh, and cuts
/// its last one short.
std::vector<Tile> tilesOf(const Checkerboard& board);

/// The layout in sRGB at the size of `camera`, in whose frame `board` and `boxes` are; see Camera::resizedTo.
/// Each box's front is along its depth axis; see facing(). Whatever is behind the camera is clipped.
cv::Mat3b drawLayout(const Camera& camera, const std::optional<Checkerboard>& board,
                     std::span<const Box> boxes);

/// A floor and boxes, in the frame of the camera that sees them.
struct Layout {
  Camera camera;
  std::optional<Checkerboard> board;
  std::vector<Box> boxes;

  cv::Mat3b draw(const cv::Size& size) const { return drawLayout(camera.resizedTo(size), board, boxes); }
};

/// An object's box before and after an edit, in the frame of the photo's camera.
struct StagedBox {
  std::optional<Box> from, to;
  std::optional<Plane> support;
};

/// The lowest of what the objects stand on, or else the floor.
std::optional<Plane> groundOf(const Space& space, std::span<const StagedBox> boxes);

/// The source and the target, on one floor.
std::array<Layout, 2> layoutsOf(const Space& space, std::span<const StagedBox> boxes,
                                const Eigen::Isometry3d& viewFromPhoto);

}  // namespace restage
