#include "imaging/finish.h"

#include <gtest/gtest.h>

#include "tests/support/session.h"
#include "tests/support/spoiling.h"

namespace restage::testing {
namespace {

const Ball goal{0.1, 2.0};

/// The red ball is moved, and an engine sees the whole frame at half its size.
class Finishing : public ::testing::Test, public Session {
 protected:
  Finishing() : Session({red}) { move(0, goal); }

  static cv::Mat3b wholeOf(const Photo& picture) { return picture.srgb(picture.frame(), picture.size()); }

  cv::Mat3b finished(const cv::Mat3b& meant) {
    const View view{photo.frame(), photo.size() / 2};
    edit.finishes.clear();
    edit.finishes = {
        std::make_shared<Finish>(Finisher(stage(), edit, view).finish(spoilt(resized(meant, view.size))))};
    return overGrey(frame().image);
  }

  cv::Mat3b truth = wholeOf(Studio{.balls = {goal}}.photo());
};

TEST_F(Finishing, UndoesShiftAndCastAndLeavesNoSeam) {
  const double draft = cv::PSNR(overGrey(frame().image), truth);
  const cv::Mat3b result = finished(truth);
  EXPECT_GT(cv::PSNR(result, truth), draft + 1);
  const cv::Mat1b region = frame().region, rim = region & spread(region == 0, 6);
  EXPECT_LT(cv::mean(region)[0], 0.6 * 255);
  EXPECT_EQ(cv::norm(result, wholeOf(photo), cv::NORM_INF, region == 0), 0);
  EXPECT_LT(cv::norm(result, truth, cv::NORM_L1, rim) / (3 * cv::countNonZero(rim)), 1);
  EXPECT_NEAR(detailOf(result, region) / detailOf(truth, region), 1, 0.2);
}

TEST_F(Finishing, GivesTheObjectItsOwnDetailWhereverTheEngineHasPutIt) {
  // Print that is too fine for the engine, between bands that it does see.
  cv::Mat3b printed = wholeOf(photo);
  const cv::Mat1b body = edit.items[0].matte->cut(photo.frame()) > 250;
  printed.forEach([&](cv::Vec3b& pixel, const int* at) {
    if (body(at) != 0)
      pixel *= (at[0] % 4 < 2 ? 0.75 : 1) * (0.85 + 0.15 * std::sin(at[1] / 3.0) * std::sin(at[0] / 4.0));
  });
  photo = Photo::fromSrgb(printed);
  const Stage stage = Stager(photo, studio.space(), nullptr).prepare(edit, Quality::full);
  Edit astray = edit;
  astray.items[0].pose.by += cv::Point2d(6, 0);
  const cv::Mat3b meant = overGrey(stage.draw(astray, photo.frame(), photo.size()).image);
  const View view{photo.frame(), photo.size() / 3};
  const cv::Mat3b drawn = spoilt(resized(meant, view.size));
  edit.finishes = {std::make_shared<Finish>(Finisher(stage, edit, view).finish(drawn))};
  const cv::Mat1b inside = spread(Studio{.balls = {goal}}.matte(0)->cut(photo.frame()) > 250, -14);
  EXPECT_LT(detailOf(resized(drawn, photo.size()), inside), 0.4 * detailOf(meant, inside));
  EXPECT_GT(detailOf(overGrey(stage.draw(edit, photo.frame(), photo.size()).image), inside),
            0.75 * detailOf(meant, inside));
}

TEST_F(Finishing, GrowsOverAShadowThatRunsOnButNotOverAStrayChange) {
  const cv::Mat1b drafted = frame().region;
  cv::Point end = studio.camera.project(studio.footOf(goal));
  while (drafted(end) != 0) ++end.y;
  const cv::Rect shadow(end.x - 15, end.y - 30, 30, 50), stray(340, 10, 30, 20);
  ASSERT_FALSE(cv::hasNonZero(drafted(stray)));
  cv::Mat3b meant = truth.clone();
  meant(shadow & photo.frame()) *= 0.7;
  meant(stray) = cv::Vec3b(255, 0, 0);
  const cv::Mat3b result = finished(meant);
  const cv::Point darkened = end + cv::Point(0, 12);
  for (const cv::Point& pixel : {darkened, cv::Point(studio.camera.project(studio.centreOf(goal)))})
    EXPECT_LT(cv::norm(cv::Vec3f(result(pixel)) - cv::Vec3f(meant(pixel)), cv::NORM_INF), 10) << pixel;
  EXPECT_EQ(cv::norm(result(stray), wholeOf(photo)(stray)), 0);
}

TEST_F(Finishing, DrawsTheSameInTilesAndMarksThemAsGenerated) {
  finished(truth);
  const LinearImage whole = frame().image;
  const cv::Rect tile(190, 120, 61, 47);
  EXPECT_LT(cv::norm(toSrgb(stage().draw(edit, tile, tile.size()).image), toSrgb(whole(tile).clone()),
                     cv::NORM_INF),
            3);
  EXPECT_TRUE(stage().retouches(edit).front().generated);
}

TEST_F(Finishing, YieldsToErasingStrokesAndLapsesWhenTheObjectMovesOn) {
  finished(truth * 0.5);
  const cv::Point middle = studio.camera.project(studio.centreOf(goal));
  edit.regionStrokes = {{{middle}, 10, true}};
  EXPECT_EQ(picture()(middle), pixelsOf(photo)(middle));
  EXPECT_EQ(stage().finishesOf(edit).size(), 1);
  edit.items[0].pose.by.x += 1;
  EXPECT_TRUE(stage().finishesOf(edit).empty());
}

TEST_F(Finishing, StaysFiniteOnNoiseAndOnBlack) {
  cv::Mat3b noise(photo.size());
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  for (const cv::Mat3b& nonsense : {noise, cv::Mat3b(cv::Mat3b::zeros(photo.size()))}) {
    finished(nonsense);
    EXPECT_TRUE(cv::checkRange(frame().image));
  }
}

}  // namespace
}  // namespace restage::testing
