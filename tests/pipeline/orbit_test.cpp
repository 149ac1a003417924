#include <gtest/gtest.h>

#include "pipeline/stager.h"
#include "scene/viewpoint.h"
#include "tests/support/studio.h"

namespace restage {
namespace {

using testing::Studio;
using Ball = Studio::Ball;

const Ball nearBall{-0.4, 2.1};
const Ball farBall{0.45, 2.6, 0.25, {0.1F, 0.6F, 0.1F}};

cv::Mat4b pixelsOf(const Photo& photo) {
  return toSrgb(photo.linear(photo.frame()));
}

/// Two balls, with the camera set to turn about the first.
struct OrbitSession {
  explicit OrbitSession(bool selected = true) {
    if (selected) edit.items = {{1, studio.matte(0)}, {2, studio.matte(1)}};
    edit.camera = {studio.camera.project(studio.centreOf(nearBall)), 15};
  }

  Frame frame(const Stage& stage) const { return stage.draw(edit, photo.frame(), photo.size()); }
  cv::Mat4b truth(const Stage& stage, std::vector<Ball> balls) const {
    return pixelsOf(Studio{std::move(balls)}.photo(stage.viewFromPhoto(edit.camera).inverse()));
  }
  cv::Point2d seen(const Stage& stage, const Vec3& point) const {
    return studio.camera.project(stage.viewFromPhoto(edit.camera) * point);
  }

  Studio studio{{nearBall, farBall}};
  Photo photo = studio.photo();
  Stager stager{photo, studio.space(), nullptr};
  Edit edit;
};

TEST(Viewpoint, KeepsThePivotsPixelAndStaysAboveTheFloor) {
  const auto space = Studio{{nearBall}}.space();
  Space floorless = *space;
  floorless.floor.reset();
  cv::RNG random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const CameraMove move{{random.uniform(0., 383.), random.uniform(0., 287.)},
                          random.uniform(-180., 180.),
                          random.uniform(-150., 150.),
                          random.uniform(-5., 2.),
                          {random.gaussian(80), random.gaussian(80)}};
    for (const Space& one : {*space, floorless}) {
      const Eigen::Isometry3d view = viewFromPhoto(one, move);
      const Vec3 pivot = view * pivotOf(one, move.around);
      ASSERT_GT(pivot.z(), 0);
      EXPECT_LT(cv::norm(one.camera.project(pivot) - move.around - heldBack(one, move).pan), 1e-6);
    }
    EXPECT_GT(space->floor->heightOf(viewFromPhoto(*space, move).inverse().translation()), 0.09);
  }
}

TEST(Viewpoint, YawGoesRightAndPitchGoesUp) {
  const Studio studio;
  const auto eyeAfter = [&](const CameraMove& move) {
    return Vec3(viewFromPhoto(*studio.space(), move).inverse().translation());
  };
  const Vec3 yawed = eyeAfter({studio.camera.centre, 10});
  EXPECT_GT(yawed.x(), 0.3);
  EXPECT_NEAR(studio.floor.heightOf(yawed), 1, 1e-9);
  const Vec3 pitched = eyeAfter({studio.camera.centre, 0, 10});
  EXPECT_NEAR(pitched.x(), 0, 1e-9);
  EXPECT_GT(studio.floor.heightOf(pitched), 1.3);
}

TEST(Orbit, MatchesTheSceneFromTheNewViewpoint) {
  OrbitSession session;
  session.edit.camera.pitch = 5;
  const Stage stage = session.stager.prepare(session.edit, Quality::full);
  const Frame frame = session.frame(stage);
  EXPECT_GT(cv::PSNR(toSrgb(frame.image), session.truth(stage, {nearBall, farBall})), 29);
  EXPECT_EQ(cv::countNonZero(frame.region), frame.region.total());

  // The camera went right, so it looks past the photo's left edge, but sees nothing new of the pivot.
  EXPECT_NE(frame.invented(40, 2), 0);
  EXPECT_EQ(frame.invented(cv::Point(session.edit.camera.around)), 0);

  session.edit.camera = {};
  EXPECT_EQ(cv::norm(toSrgb(session.frame(stage).image), pixelsOf(session.photo), cv::NORM_INF), 0);
  EXPECT_TRUE(stage.retouches(session.edit).empty());
}

TEST(Orbit, TearsAtDepthEdgesThatNoMatteMarks) {
  OrbitSession session(false);
  const Stage stage = session.stager.prepare(session.edit, Quality::full);
  const auto greenOf = [](const cv::Mat4b& picture) {
    std::vector<cv::Mat1b> channels;
    cv::split(picture, channels);
    return cv::Mat1b((channels[1] > channels[0] + 30) & (channels[1] > channels[2] + 30));
  };
  const cv::Mat1b drawn = greenOf(toSrgb(session.frame(stage).image));
  const cv::Mat1b truth = greenOf(session.truth(stage, {nearBall, farBall}));
  EXPECT_GT(cv::countNonZero(drawn & truth), 0.85 * cv::countNonZero(truth));
  EXPECT_LT(cv::countNonZero(drawn & ~spread(truth, 3)), 0.03 * cv::countNonZero(truth));
}

TEST(Orbit, OnePreviewDrawsAnyMoveWithoutAGap) {
  OrbitSession session;
  const Stage stage = session.stager.prepare(session.edit, Quality::preview);
  cv::RNG random(5);
  for (int trial = 0; trial < 40; ++trial) {
    const double wild = trial % 2 == 0 ? 1 : 8;
    session.edit.camera = {{random.uniform(-20., 400.), random.uniform(-20., 300.)},
                           wild * random.gaussian(12),
                           wild * random.gaussian(6),
                           wild * random.gaussian(0.15),
                           cv::Point2d(random.gaussian(20), random.gaussian(20)) * wild};
    const LinearImage image = stage.draw(session.edit, session.photo.frame(), {192, 144}).image;
    ASSERT_TRUE(cv::checkRange(image));
    std::vector<cv::Mat1f> channels;
    cv::split(image, channels);
    EXPECT_EQ(cv::countNonZero((channels[3] < 0.99) | (channels[0] < 0.01)), 0) << trial;
  }
}

TEST(Orbit, CombinesWithMovesAndRemovals) {
  const Ball goal{0.3, 1.7};
  OrbitSession session;
  session.edit.items[0].pose.by = session.studio.shift(nearBall, goal);
  session.edit.items[1].removed = true;
  const Stage stage = session.stager.prepare(session.edit, Quality::full);
  EXPECT_GT(cv::PSNR(toSrgb(session.frame(stage).image), session.truth(stage, {goal})), 26);
  EXPECT_EQ(stage.pick(session.edit, session.seen(stage, session.studio.centreOf(goal))), 1);
  EXPECT_EQ(stage.pick(session.edit, session.seen(stage, session.studio.centreOf(farBall))), std::nullopt);
}

TEST(Orbit, AThingHidesWhatIsMovedBehindIt) {
  OrbitSession session;
  const Stage stage = session.stager.prepare(session.edit, Quality::preview);
  const Vec3 eye = stage.viewFromPhoto(session.edit.camera).inverse().translation();
  const Vec3 along = session.studio.footOf(farBall) - session.studio.floor.below(eye);
  const Ball behind{farBall.right + 0.18 * along.x(),
                    farBall.ahead + 0.18 * along.dot(session.studio.forward)};
  session.edit.items[0].pose.by = session.studio.shift(nearBall, behind);
  const cv::Point2d pixel = session.seen(stage, session.studio.centreOf(farBall) + session.studio.up * 0.12);
  EXPECT_EQ(stage.pick(session.edit, pixel), 2);
  session.edit.items[0].order = 1;
  EXPECT_EQ(stage.pick(session.edit, pixel), 1);
}

TEST(Orbit, ADragFollowsThePointerInTheNewView) {
  OrbitSession session;
  const Stage stage = session.stager.prepare(session.edit, Quality::preview);
  const CameraMove& camera = session.edit.camera;
  Item item = session.edit.items[1];
  const cv::Point2d foot = stage.foot(item, camera);
  const Vec3 inPhoto = *session.studio.floor.hit(session.studio.camera.ray(stage.foot(item)));
  EXPECT_LT(cv::norm(foot - session.seen(stage, inPhoto)), 1);

  const cv::Point2d grab = session.seen(stage, session.studio.centreOf(farBall));
  const auto outlineHolds = [&](const cv::Point2d& pixel) {
    const std::vector<cv::Point2d> outline = stage.outline(item, camera).at(0);
    return cv::pointPolygonTest(std::vector<cv::Point2f>(outline.begin(), outline.end()), pixel, true) > 20;
  };
  EXPECT_TRUE(outlineHolds(grab));
  const cv::Point2d goal = grab + cv::Point2d(-70, 60);
  item.pose = stage.dragged(item, grab, goal, camera);
  EXPECT_TRUE(outlineHolds(goal));
}

TEST(Orbit, TheTilesOfALargeExportMeetAndKeepTheGrain) {
  Studio studio;
  const auto space = std::make_shared<Space>(*studio.space());
  space->camera = studio.camera.resizedTo({2000, 1500});
  cv::Mat3b pixels(space->camera.size);
  cv::RNG(1).fill(pixels, cv::RNG::NORMAL, cv::Scalar::all(128), cv::Scalar::all(10));
  const Photo photo = Photo::fromSrgb(pixels);
  const Edit edit{.camera = {{1000, 900}, 4}};
  const Stage stage = Stager(photo, space, nullptr).prepare(edit, Quality::full);

  LinearImage whole(photo.size(), cv::Vec4f());
  for (const Retouch& retouch : stage.retouches(edit))
    retouch.patch.pixels.copyTo(whole(retouch.patch.bounds()), retouch.region);
  const cv::Rect area(0, 300, 700, 400);
  const Frame frame = stage.draw(edit, area, area.size());
  EXPECT_GT(cv::PSNR(toSrgb(frame.image), toSrgb(whole(area))), 50);

  const auto grainIn = [&](const cv::Mat1b& mask) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(toSrgb(frame.image), mean, deviation, mask);
    return deviation[1];
  };
  ASSERT_GT(cv::countNonZero(frame.invented), 2000);
  EXPECT_GT(grainIn(~frame.invented), 8);
  EXPECT_GT(grainIn(frame.invented), 7);
}

}  // namespace
}  // namespace restage
