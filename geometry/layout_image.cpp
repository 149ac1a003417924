#include "geometry/layout_image.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

constexpr int wideFactor = 14, bands = 3;
constexpr int subpixelBits = 4;

struct FaceLook {
  int axis, sign;
  std::array<bool, 3> channels;
};

constexpr std::array<FaceLook, 6> looks{{{2, 1, {true, false, false}},
                                         {2, -1, {false, true, false}},
                                         {1, 1, {false, false, true}},
                                         {1, -1, {true, true, false}},
                                         {0, -1, {true, false, true}},
                                         {0, 1, {false, true, true}}}};

/// Light and dark, from near to far.
constexpr uchar tileColours[bands][2][3] = {{{143, 139, 134}, {108, 105, 101}},
                                            {{196, 191, 184}, {149, 144, 139}},
                                            {{234, 229, 221}, {179, 173, 168}}};

cv::Vec3b tinted(Face face, uchar high, uchar low) {
  const auto& channels = looks[static_cast<size_t>(face)].channels;
  return {channels[0] ? high : low, channels[1] ? high : low, channels[2] ? high : low};
}

/// The part of a convex polygon where `side` has a positive dot product.
std::vector<Vec3> clipped(const std::vector<Vec3>& polygon, const Vec3& side) {
  std::vector<Vec3> kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
    const double a = side.dot(from), b = side.dot(to);
    if (a > 0) kept.push_back(from);
    if ((a > 0) != (b > 0)) kept.emplace_back(from + (to - from) * (a / (a - b)));
  }
  return kept;
}

/// `quad` in fixed-point pixels, cut off a little outside the frame.
std::vector<cv::Point> outlineOf(const Quad& quad, const Camera& camera) {
  const Vec3 low = camera.ray({-4, -4}), high = camera.ray(cv::Point(camera.size) + cv::Point(4, 4));
  std::vector<Vec3> polygon(quad.begin(), quad.end());
  for (const Vec3& side :
       {Vec3(1, 0, -low.x()), Vec3(-1, 0, high.x()), Vec3(0, 1, -low.y()), Vec3(0, -1, high.y())})
    polygon = clipped(polygon, side);
  std::vector<cv::Point> outline;
  for (const Vec3& point : polygon)
    if (point.z() > 1e-9) outline.emplace_back(camera.project(point) * (1 << subpixelBits));
  return outline;
}

void drawBox(cv::Mat3b& picture, const Camera& camera, const Box& box) {
  std::vector<std::vector<cv::Point>> outlines;
  for (const Face face : allFaces) {
    const Quad quad = cornersOf(box, face);
    std::vector<cv::Point> outline = outlineOf(quad, camera);
    if (outline.empty() || (quad[1] - quad[0]).cross(quad[2] - quad[1]).dot(quad[0]) >= 0) continue;
    cv::fillConvexPoly(picture, outline, colourOf(face), cv::LINE_8, subpixelBits);
    outlines.push_back(std::move(outline));
  }
  cv::polylines(picture, outlines, true, cv::Scalar::all(0), 1, cv::LINE_8, subpixelBits);
}

}  // namespace

cv::Vec3b colourOf(Face face) {
  return tinted(face, 153, 118);
}

cv::Vec3b strongColourOf(Face face) {
  return tinted(face, 255, 80);
}

Box facing(const Box& box, int front) {
  Box result = box;
  for (int turn = 0; turn < (front & 3); ++turn) {
    result.axes.col(0).swap(result.axes.col(2));
    result.axes.col(0) *= -1;
    std::swap(result.size.x(), result.size.z());
  }
  return result;
}

Quad cornersOf(const Box& box, Face face) {
  const FaceLook& look = looks[static_cast<size_t>(face)];
  const Eigen::Matrix3d half = box.axes * box.size.asDiagonal() / 2;
  const Vec3 middle = box.center + look.sign * half.col(look.axis);
  const Vec3 u = look.sign * half.col((look.axis + 1) % 3), v = half.col((look.axis + 2) % 3);
  return {middle - u - v, middle + u - v, middle + u + v, middle - u + v};
}

Checkerboard checkerboardUnder(const Camera& camera, const Plane& floor, std::span<const Box> boxes) {
  const Eigen::Matrix3d axes = levelAxes(floor.normal);
  if (boxes.empty()) {
    const Vec3 ray = camera.ray({camera.middle().x, 0.7 * camera.size.height});
    const Vec3 centre = floor.below(ray * floor.distance / std::max(-floor.normal.dot(ray), 0.15));
    return {centre, axes.col(0), axes.col(2), 0.7 * centre.norm() * camera.size.width / camera.focal};
  }
  Eigen::AlignedBox3d extent;
  for (const Box& box : boxes)
    for (const Vec3& corner : box.corners()) extent.extend(axes.transpose() * floor.below(corner));
  return {axes * extent.center(), axes.col(0), axes.col(2), 2 * extent.sizes().maxCoeff()};
}

Checkerboard widened(const Checkerboard& board) {
  return {board.centre, board.right, board.nearer, board.side * wideFactor, board.tiles * wideFactor};
}

std::vector<Tile> tilesOf(const Checkerboard& board) {
  // Rows are counted in thirds of a tile, so that the bands' borders are whole numbers too.
  const auto at = [&](int column, int third) -> Vec3 {
    return board.centre + board.side * (board.right * (1.0 * column / board.tiles - 0.5) +
                                        board.nearer * (0.5 - 1.0 * third / (bands * board.tiles)));
  };
  std::vector<Tile> tiles;
  for (int near = 0, far = 0; near < bands * board.tiles; near = far) {
    const int row = near / bands, band = near / board.tiles;
    far = std::min(near + bands, (band + 1) * board.tiles);
    for (int column = 0; column < board.tiles; ++column)
      tiles.push_back({{at(column, near), at(column + 1, near), at(column + 1, far), at(column, far)},
                       cv::Vec3b(tileColours[band][(row + column) % 2])});
  }
  return tiles;
}

cv::Mat3b drawLayout(const Camera& camera, const std::optional<Checkerboard>& board,
                     std::span<const Box> boxes) {
  cv::Mat3b picture(camera.size, cv::Vec3b::all(231));
  for (const Tile& tile : board ? tilesOf(*board) : std::vector<Tile>())
    if (const auto outline = outlineOf(tile.corners, camera); !outline.empty())
      cv::fillConvexPoly(picture, outline, tile.colour, cv::LINE_8, subpixelBits);
  std::vector<Box> sorted(boxes.begin(), boxes.end());
  std::ranges::stable_sort(sorted, std::greater{}, [](const Box& box) { return box.center.norm(); });
  for (const Box& box : sorted) drawBox(picture, camera, box);
  return picture;
}

std::optional<Plane> groundOf(const Space& space, std::span<const StagedBox> boxes) {
  std::optional<Plane> lowest;
  for (const StagedBox& box : boxes) {
    if (box.support && (!lowest || box.support->distance > lowest->distance)) lowest = box.support;
  }
  return lowest ? lowest : space.floor;
}

std::array<Layout, 2> layoutsOf(const Space& space, std::span<const StagedBox> boxes,
                                const Eigen::Isometry3d& viewFromPhoto) {
  Layout source{space.camera}, target{space.camera};
  const Eigen::Matrix3d turn = viewFromPhoto.linear();
  std::vector<Box> all;
  for (const auto& [from, to, support] : boxes) {
    if (from) source.boxes.push_back(all.emplace_back(*from));
    if (to) target.boxes.push_back({viewFromPhoto * all.emplace_back(*to).center, to->size, turn * to->axes});
  }
  if (const std::optional<Plane> ground = groundOf(space, boxes)) {
    const Checkerboard board = checkerboardUnder(space.camera, *ground, all);
    source.board = board;
    target.board = {viewFromPhoto * board.centre, turn * board.right, turn * board.nearer, board.side,
                    board.tiles};
  }
  return {source, target};
}

}  // namespace restage
