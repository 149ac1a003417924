#include "scene/placement.h"

#include <gtest/gtest.h>

namespace restage {
namespace {

/// Random boxes on a floor, and random poses for them.
class Placing : public testing::TestWithParam<int> {
 protected:
  Placing() {
    const double pitch = random.uniform(0.2, 0.8);
    const Plane floor{{0, -std::cos(pitch), -std::sin(pitch)}, random.uniform(0.5, 2.0)};
    const Vec3 size(random.uniform(0.1, 0.4), random.uniform(0.1, 0.4), random.uniform(0.1, 0.4));
    const Vec3 foot = *floor.hit(camera.ray({random.uniform(200.0, 600.0), random.uniform(330.0, 480.0)}));
    const Eigen::AngleAxisd yaw(random.uniform(-0.7, 0.7), floor.normal);
    solid = {floor, {foot + floor.normal * size.y() / 2, size, yaw * levelAxes(floor.normal)}};
  }

  cv::RNG random{static_cast<uint64_t>(GetParam()) * 7919};
  Camera camera = Camera::centred({800, 600}, 700);
  Solid solid;
  Pose pose{.by = {random.uniform(-150.0, 150.0), random.uniform(-30.0, 60.0)},
            .turn = random.uniform(-180.0, 180.0)};
};

TEST_P(Placing, TheFootMovesByItsPixelsAndATurnIsCounterClockwiseFromAbove) {
  const Box& box = solid.box;
  const Box placed = place(camera, solid, pose).apply(box);
  EXPECT_LT(cv::norm(camera.project(placed.foot()) - camera.project(box.foot()) - pose.by), 1e-6);
  EXPECT_NEAR(solid.support->heightOf(placed.foot()), 0, 1e-9);
  EXPECT_TRUE(placed.size.isApprox(box.size));
  const Vec3 was = box.axes.col(0);
  const Vec3 is = placed.axes.col(0);
  EXPECT_NEAR(std::atan2(was.cross(is).dot(solid.support->normal), was.dot(is)) * 180 / CV_PI, pose.turn,
              1e-6);
}

TEST_P(Placing, ATiltedBoxRestsOnItsLowestCornerAtItsLift) {
  pose.tilt = random.uniform(-90.0, 90.0);
  pose.roll = random.uniform(-90.0, 90.0);
  pose.lift = random.uniform(0.0, 0.2);
  pose.stretch = {1.3, 0.8, 1};
  const Placement placement = place(camera, solid, pose);
  double lowest = INFINITY;
  for (const Vec3& corner : solid.box.corners()) {
    lowest = std::min(lowest, solid.support->heightOf(placement.apply(corner)));
    EXPECT_TRUE(placement.undo(placement.apply(corner)).isApprox(corner));
  }
  EXPECT_NEAR(lowest, pose.lift, 1e-9);
}

TEST_P(Placing, AGivenSizeOrDepthReplacesPerspective) {
  EXPECT_NEAR(place(camera, solid, dictated(camera, solid, pose, 0.8, {})).magnification(), 0.8, 1e-9);
  const Placement pushed = place(camera, solid, dictated(camera, solid, pose, {}, 0.5));
  EXPECT_NEAR(pushed.to.z() - pushed.from.z(), 0.5, 1e-9);
  EXPECT_LT(cv::norm(camera.project(pushed.to) - camera.project(pushed.from) - pose.by), 1e-6);
  EXPECT_GT(place(camera, solid, dictated(camera, solid, pose, {}, -1000)).to.z(), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Placing, testing::Range(1, 6));

}  // namespace
}  // namespace restage
