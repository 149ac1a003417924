#include "geometry/layout_image.h"

#include <gtest/gtest.h>

#include <set>

#include "tests/geometry/random_scene.h"

namespace restage {
namespace {

cv::Point middleOf(const Quad& quad, const Camera& camera) {
  return camera.project(quad[0] + quad[2]);
}

TEST(LayoutImage, FacesHaveThePublishedColoursAndSetFrontMovesOnlyThem) {
  // Turned counter-clockwise, a box shows the viewer its front and, on the left, its pink side.
  RandomScene scene(1);
  scene.box.axes = scene.turned(40);
  const std::array<cv::Vec3b, 4> ring{{{153, 118, 118}, {153, 118, 153}, {118, 153, 118}, {118, 153, 153}}};
  for (int front = 0; front < 4; ++front) {
    const cv::Mat3b picture = drawLayout(scene.camera, {}, std::array{facing(scene.box, front)});
    const auto shown = [&](Face face) { return picture(middleOf(cornersOf(scene.box, face), scene.camera)); };
    EXPECT_EQ(shown(Face::front), ring[front]);
    EXPECT_EQ(shown(Face::left), ring[(front + 1) % 4]);
    EXPECT_EQ(shown(Face::top), cv::Vec3b(118, 118, 153));
    EXPECT_EQ(picture(0, 0), cv::Vec3b::all(231));
  }
}

TEST(LayoutImage, TheFloorIsTwiceTheFootprintInThreeBands) {
  RandomScene scene(2);
  scene.box.axes = scene.turned(0);
  const Checkerboard board = checkerboardUnder(scene.camera, scene.floor, std::array{scene.box});
  EXPECT_LT((board.centre - scene.box.foot()).norm(), 1e-9);
  EXPECT_NEAR(board.side, 2 * std::max(scene.box.size.x(), scene.box.size.z()), 1e-9);
  const cv::Mat3b picture = drawLayout(scene.camera, board, {});
  std::set<int> reds;
  for (const cv::Vec3b& pixel : picture) reds.insert(pixel[0]);
  EXPECT_EQ(reds, (std::set{108, 143, 149, 179, 196, 231, 234}));
  EXPECT_EQ(picture(middleOf(tilesOf(board).front().corners, scene.camera)), cv::Vec3b(143, 139, 134));
}

TEST(LayoutImage, NearBoxesCoverFarOnesAndNothingShowsFromBehindTheCamera) {
  for (int seed = 0; seed < 5; ++seed) {
    const RandomScene scene(seed);
    Box far = facing(scene.box, 2), behind = scene.box;
    far.center *= 1.5;
    behind.center *= -1;
    const Checkerboard board = widened(checkerboardUnder(scene.camera, scene.floor, std::array{scene.box}));
    const cv::Mat3b alone = drawLayout(scene.camera, board, std::array{scene.box});
    EXPECT_EQ(cv::norm(alone, drawLayout(scene.camera, board, std::array{scene.box, far, behind})), 0);
    EXPECT_NE(alone(319, 240), cv::Vec3b::all(231));
  }
}

}  // namespace
}  // namespace restage
