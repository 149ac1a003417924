#include "document/posing.h"

#include <gtest/gtest.h>

#include "document/pinned_box.h"
#include "geometry/correction.h"
#include "scene/placement.h"

namespace restage {
namespace {

/// Random rooms, each a bare floor with one box on it.
class PosingTest : public testing::TestWithParam<int> {
 protected:
  PosingTest() {
    space.camera = Camera::centred({600, 400}, between(400, 900));
    space.up = Vec3(between(-0.05, 0.05), -1, between(-0.9, -0.6)).normalized();
    space.floor = Plane{space.up, between(0.5, 2)};
    space.depth = 1 / inverseDepthOf(*space.floor, space.camera);
    const Vec3 size = Vec3(between(0.1, 0.3), between(0.1, 0.3), between(0.1, 0.3)) * space.floor->distance;
    solid = {space.floor, {somewhere() + space.up * size.y() / 2, size, levelAxes(space.up)}, {}, {}};
  }

  double between(double least, double most) { return random.uniform(least, most); }
  Vec3 somewhere() { return *space.floor->hit(space.camera.ray({between(200, 400), between(150, 300)})); }
  Eye someEye() {
    return Eye(space,
               {{300, 200}, between(-25, 25), between(-5, 15), between(-0.2, 0.2), {between(-20, 20), 0}});
  }

  cv::RNG random{static_cast<uint64_t>(GetParam()) * 7919};
  Space space;
  Solid solid;
};

TEST_P(PosingTest, AnObjectStandsWhereItIsPut) {
  const Vec3 goal = somewhere() + space.up * between(0, 0.3);
  Pose pose = standingAt(space.camera, solid, {.by = {5, 5}, .turn = 30, .lift = 1, .depth = 1}, goal);
  EXPECT_LT((place(space.camera, solid, pose).to - goal).norm(), 1e-9);
  const Vec3 way = somewhere() - space.floor->below(goal);
  pose = slid(space.camera, solid, pose, way);
  EXPECT_LT((place(space.camera, solid, pose).to - goal - way).norm(), 1e-9);

  solid.support.reset();
  EXPECT_LT((place(space.camera, solid, standingAt(space.camera, solid, {}, goal)).to - goal).norm(), 1e-9);
}

TEST_P(PosingTest, APulledPointFollowsThePointerFromAnyEye) {
  const Eye eye = someEye();
  const Vec3 grabbed = eye.hit(solid.box, *eye.project(solid.box.center)).value();
  const cv::Point2d shift(between(-40, 40), between(-30, 30));
  const Vec3 way = pullOf(eye, solid.box, true, grabbed, shift);
  EXPECT_NEAR(way.dot(space.up), 0, 1e-9);
  EXPECT_LT(cv::norm(*eye.project(grabbed + way) - *eye.project(grabbed) - shift), 1e-6);
}

TEST_P(PosingTest, AnEyeFindsThePhotosPixelAndAPlaceOnAnAxis) {
  const Eye eye = someEye();
  const Vec3 point = somewhere();
  EXPECT_LT(cv::norm(eye.photoPixel(space, *eye.project(point)) - space.camera.project(point)), 2.5);
  EXPECT_NEAR(eye.along(point, space.up, *eye.project(point + 0.1 * space.up)).value(), 0.1, 1e-9);
}

TEST_P(PosingTest, APinnedBoxKeepsItsPlaceInThePictureAndStaysOnTheFloor) {
  const PinnedBox pinned(solid.box, space);
  EXPECT_EQ(pinned.in(space).box, solid.box);
  const Space other = corrected(space, {.focal = between(400, 900),
                                        .tilt = between(-8, 8),
                                        .roll = between(-5, 5),
                                        .length = {{{{{200, 300}, {400, 300}}}, between(0.2, 3)}}});
  const Box box = pinned.in(other).box;
  EXPECT_LT(cv::norm(other.camera.project(box.foot()) - space.camera.project(solid.box.foot())), 1e-6);
  EXPECT_NEAR(other.floor->heightOf(box.foot()), 0, 1e-9);
  EXPECT_NEAR(box.axes.col(1).dot(other.floor->normal), 1, 1e-9);
  EXPECT_NEAR(box.size.x() * other.camera.focal / box.foot().z(),
              solid.box.size.x() * space.camera.focal / solid.box.foot().z(), 1e-6);
}

INSTANTIATE_TEST_SUITE_P(Seeds, PosingTest, testing::Range(1, 7));

}  // namespace
}  // namespace restage
