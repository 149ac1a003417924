#include <gtest/gtest.h>

#include <fstream>

#include "imaging/draft/matching.h"
#include "imaging/insert.h"
#include "tests/support/session.h"
#include "tests/support/temp_folder.h"

namespace restage {
namespace {

using namespace testing;

/// 255 where `channel` is far stronger than the others.
cv::Mat1b showing(const cv::Mat4b& picture, int channel) {
  std::vector<cv::Mat> planes;
  cv::split(picture, planes);
  return planes[channel] / 1.7 > cv::max(planes[(channel + 1) % 3], planes[(channel + 2) % 3]);
}

double overlap(const cv::Mat1b& a, const cv::Mat1b& b) {
  return cv::countNonZero(a & b) / static_cast<double>(cv::countNonZero(a | b));
}

TEST(Posing, ATurnedBallStaysRoundAndItsShadowStaysTrueToTheLight) {
  Session session({red});
  const cv::Mat4b before = pixelsOf(session.photo);
  for (const double turn : {40, -75, 180}) {
    SCOPED_TRACE(turn);
    session.edit.items[0].pose.turn = turn;
    const Frame frame = session.frame();
    const cv::Mat4b picture = toSrgb(frame.image);
    EXPECT_GT(overlap(showing(picture, 0), showing(before, 0)), 0.72);
    EXPECT_NEAR(session.levelAt(picture, session.shadowOf(red)),
                session.levelAt(before, session.shadowOf(red)), 20);
    EXPECT_GT(cv::countNonZero(frame.invented), 0);
    EXPECT_LT(cv::countNonZero(frame.invented & ~spread(showing(picture, 0), 2)), 10);
  }
}

TEST(Posing, ALiftedObjectLeavesItsShadowOnTheFloor) {
  const Ball ball{0.4, 2.1};
  Session session({ball});
  const Studio& studio = session.studio;
  constexpr double lift = 0.5;
  session.edit.items[0].pose.lift = lift;
  const cv::Mat4b picture = session.picture();
  const cv::Mat4b empty = truthOf({});
  const Vec3 centre = studio.centreOf(ball) + studio.up * lift;
  const Vec3 shadow = centre - studio.sun * (studio.floor.heightOf(centre) / studio.sun.dot(studio.up));
  EXPECT_NE(showing(picture, 0)(cv::Point(studio.camera.project(centre))), 0);
  EXPECT_LT(session.levelAt(picture, shadow), 0.8 * session.levelAt(empty, shadow));
  EXPECT_NEAR(session.levelAt(picture, session.shadowOf(ball)),
              session.levelAt(empty, session.shadowOf(ball)), 14);
}

TEST(Posing, TilesOfATurnMeetWithoutASeam) {
  Session session({red});
  session.edit.items[0].pose.turn = 50;
  const Stage stage = session.stage();
  const cv::Mat4b whole = session.picture();
  cv::RNG random(5);
  for (int i = 0; i < 12; ++i) {
    const cv::Rect tile(random.uniform(0, 140), random.uniform(80, 170), random.uniform(1, 80),
                        random.uniform(1, 60));
    EXPECT_LE(cv::norm(toSrgb(stage.draw(session.edit, tile, tile.size()).image), whole(tile), cv::NORM_INF),
              1)
        << tile;
  }
}

TEST(Posing, ATargetMaskGivesTheSlideEvenWhereItIsPartlyHidden) {
  const Studio studio{{red, green}};
  const Figure figure(studio.photo(), *studio.space(), studio.matte(0), {});
  for (const Ball& goal : {Ball{-0.2, 1.5}, Ball{0.35, 2.5}}) {
    const Pose pose = poseToMatch(figure, *studio.space(), *Studio{{goal, green}}.matte(0));
    EXPECT_LT(cv::norm(pose.by - studio.shift(red, goal)), 7);
    EXPECT_NEAR(pose.scale, 1, 0.1);
  }
}

class Adding : public ::testing::Test {
 protected:
  /// A blue cube of that side.
  std::shared_ptr<const Asset> cube(double side) {
    std::ofstream(folder / "cube.mtl") << "newmtl blue\nKd 0.05 0.05 0.8\n";
    std::ofstream file(folder / "cube.obj");
    file << "mtllib cube.mtl\nusemtl blue\n";
    for (int i = 0; i < 8; ++i)
      file << "v " << side * (i & 1) << ' ' << side * (i >> 1 & 1) << ' ' << side * (i >> 2) << '\n';
    file << "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6" << std::flush;
    std::string missing;
    return readAsset(folder / "cube.obj", missing);
  }

  static std::shared_ptr<const Asset> disc() {
    cv::Mat4b pixels(90, 90, cv::Vec4b(255, 255, 0, 0));
    cv::circle(pixels, {45, 45}, 30, {40, 40, 230, 255}, cv::FILLED);
    return cutOutAsset(Photo::fromSrgb(pixels), "disc");
  }

  cv::Mat4b with(const std::shared_ptr<const Asset>& asset, const Ball& place) {
    session.edit.items.resize(1);
    const Studio& studio = session.studio;
    session.edit.items.push_back(added(*studio.space(), asset, studio.camera.project(studio.footOf(place))));
    return session.picture();
  }

  TempFolder folder;
  Session session{{green}};
};

TEST_F(Adding, AModelHasItsRealSizeAndAShadowAwayFromTheSun) {
  const Ball place{-0.3, 2.2, 0.15};
  const cv::Mat4b picture = with(cube(0.3), place);
  const Box box = solidOf(*session.studio.space(), session.edit.items[1]).box;
  EXPECT_NEAR((box.size - Vec3::Constant(0.3)).norm(), 0, 1e-3);
  EXPECT_NEAR((box.foot() - session.studio.footOf(place)).norm(), 0, 1e-3);
  const cv::Mat4b before = pixelsOf(session.photo);
  const Vec3 left = box.foot() - Vec3::UnitX() * 0.27;
  const Vec3 right = box.foot() + Vec3::UnitX() * 0.3 - session.studio.forward * 0.2;
  EXPECT_LT(session.levelAt(picture, left), 0.8 * session.levelAt(before, left));
  EXPECT_GT(session.levelAt(picture, right), 0.9 * session.levelAt(before, right));
}

TEST_F(Adding, AModelInMillimetresIsBroughtToASensibleSize) {
  const double share = cv::mean(showing(with(cube(300), {-0.4, 2}), 2))[0] / 255;
  EXPECT_GT(share, 0.01);
  EXPECT_LT(share, 0.2);
}

TEST_F(Adding, ACutOutIsSmallerFartherOffAndHiddenByWhatIsInFront) {
  const cv::Rect near = cv::boundingRect(showing(with(disc(), {-0.4, 1.6}), 2));
  const cv::Rect far = cv::boundingRect(showing(with(disc(), {-0.4, 3.2}), 2));
  const Studio& studio = session.studio;
  EXPECT_NEAR(far.width, near.width * studio.footOf({0, 1.6}).z() / studio.footOf({0, 3.2}).z(), 3);

  const cv::Mat4b behind = with(disc(), {0.5, 2.6});
  EXPECT_TRUE(cv::hasNonZero(showing(behind, 2)));
  EXPECT_GT(overlap(showing(behind, 1), showing(pixelsOf(session.photo), 1)), 0.95);
}

TEST_F(Adding, ARemovedAdditionLeavesNoTrace) {
  with(disc(), {-0.4, 2});
  session.edit.items[1].removed = true;
  EXPECT_TRUE(session.stage().retouches(session.edit).empty());
}

}  // namespace
}  // namespace restage
