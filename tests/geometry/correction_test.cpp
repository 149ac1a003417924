#include "geometry/correction.h"

#include <gtest/gtest.h>

#include "tests/geometry/random_scene.h"

namespace restage {
namespace {

class Corrections : public testing::TestWithParam<int> {
 protected:
  RandomScene truth_{GetParam()};
  const std::pair<Space, Mask> seen_ = truth_.seen();
  const Space& solved_ = seen_.first;
  const Mask& matte_ = seen_.second;

  /// How high the depth puts a bare piece of the floor above it.
  static double heightOfBareFloor(const Space& space) {
    const cv::Point pixel(30, 310);
    return space.floor->heightOf(space.camera.ray(pixel) * space.depth(pixel));
  }

  void expectOnFloor(const Space& space) const {
    const Solid solid = fitSolid(space, matte_);
    ASSERT_TRUE(solid.support);
    EXPECT_EQ(solid.support->normal, space.floor->normal);
    EXPECT_EQ(solid.support->distance, space.floor->distance);
    EXPECT_NEAR(space.floor->heightOf(solid.box.foot()), 0, 1e-6);
  }
};

TEST_P(Corrections, TheHorizonGoesWhereItIsDraggedAndTheSceneFollows) {
  Line line = *horizonOf(solved_);
  for (cv::Point2d& end : line) end.y += truth_.random.uniform(-60., 30.);
  const Space space = corrected(solved_, {.horizon = Line{line[1], line[0]}});
  for (const int end : {0, 1}) EXPECT_NEAR(horizonOf(space)->at(end).y, line[end].y, 1e-6);
  EXPECT_NEAR(heightOfBareFloor(space), 0, 1e-4);
  expectOnFloor(space);
}

TEST_P(Corrections, ALensKeepsTheHorizon) {
  const Space space = corrected(solved_, {.focal = focalOfLens(24, solved_.camera.size)});
  EXPECT_NEAR(lensOf(space.camera), 24, 1e-9);
  EXPECT_NEAR(horizonOf(space)->at(0).y, horizonOf(solved_)->at(0).y, 1e-6);
  EXPECT_NEAR(heightOfBareFloor(space), 0, 1e-4);
  expectOnFloor(space);
}

TEST_P(Corrections, TiltLiftsTheHorizonAndRollDropsItsRightEnd) {
  const Line before = *horizonOf(solved_);
  const Space tilted = corrected(solved_, {.tilt = 5});
  EXPECT_NEAR(degreesBetween(tilted.level(), solved_.level()), 5, 1e-6);
  EXPECT_LT(horizonOf(tilted)->at(0).y, before[0].y);
  const Line rolled = *horizonOf(corrected(solved_, {.roll = 5}));
  EXPECT_GT(rolled[1].y, before[1].y);
  EXPECT_LT(rolled[0].y, before[0].y);
}

TEST_P(Corrections, ARaisedFloorCarriesWhatStoodOnIt) {
  for (const double raise : {0.2, -0.2}) {
    const Space space = corrected(solved_, {.raise = raise});
    EXPECT_NEAR(heightOfBareFloor(space), -raise, 1e-4);
    expectOnFloor(space);
  }
}

TEST_P(Corrections, AKnownLengthHoldsWhateverElseIsCorrected) {
  const Line ends{{{100, 300}, {400, 250}}};
  const Space space = corrected(solved_, {.focal = 600, .tilt = 3, .raise = 0.1, .length = {{ends, 2.5}}});
  const auto at = [&](int end) { return *space.floor->hit(space.camera.ray(ends[end])); };
  EXPECT_NEAR((at(0) - at(1)).norm(), 2.5, 1e-6);
  EXPECT_NEAR(heightOfBareFloor(space), -0.1, 1e-4);
  EXPECT_EQ(cv::norm(solved_.depth, truth_.seen().first.depth), 0);
}

TEST_P(Corrections, AHorizonGivesAFloorToAPhotoWithout) {
  Space flat = solved_;
  flat.floor.reset();
  flat.up = -Vec3::UnitY();
  EXPECT_FALSE(corrected(flat, {.focal = 500}).floor);
  const Space space = corrected(flat, {.horizon = horizonOf(solved_)});
  EXPECT_NEAR(space.floor->distance, truth_.floor.distance, 1e-3);
  expectOnFloor(space);
}

TEST_P(Corrections, NonsenseLeavesASoundSpace) {
  const Line sky{{{0, -1e6}, {9, -1e6}}};
  for (const Correction& correction : std::vector<Correction>{{.focal = NAN, .tilt = NAN, .raise = INFINITY},
                                                              {.focal = 1e-9, .horizon = Line{}},
                                                              {.horizon = Line{{{5, 0}, {5, 9}}}},
                                                              {.tilt = -120, .raise = 1e9},
                                                              {.length = {{sky, 1}}},
                                                              {.length = {{Line{}, -1}}}}) {
    const Space space = corrected(solved_, correction);
    EXPECT_TRUE(cv::checkRange(space.depth, true, nullptr, 1e-9, 1e9));
    EXPECT_GT(space.floor->distance, 0);
    EXPECT_TRUE(cv::checkRange(fitSolid(space, matte_).relief, true, nullptr, 1e-9, 1e9));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, Corrections, testing::Range(0, 3));

}  // namespace
}  // namespace restage
