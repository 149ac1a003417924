#include "pipeline/stager.h"

#include <gtest/gtest.h>

#include "imaging/draft/remnants.h"
#include "tests/support/session.h"

namespace restage {
namespace {

using namespace testing;

TEST(Stager, AnItemAtHomeChangesNothing) {
  Session session({red});
  EXPECT_TRUE(session.stage().retouches(session.edit).empty());
  EXPECT_EQ(cv::norm(session.picture(), pixelsOf(session.photo), cv::NORM_INF), 0);
}

TEST(Stager, ARemovedObjectTakesItsShadowAlong) {
  Session session({red});
  session.edit.items[0].removed = true;
  const cv::Mat4b picture = session.picture();
  const cv::Mat4b truth = truthOf({});
  EXPECT_GT(cv::PSNR(picture, truth), 36);
  EXPECT_NEAR(session.levelAt(picture, session.shadowOf(red)), session.levelAt(truth, session.shadowOf(red)),
              8);
}

TEST(Stager, AMovedObjectFollowsPerspectiveAndCastsItsShadow) {
  const Ball goal{0.5, 1.6};
  Session session({red});
  session.move(0, goal);
  const cv::Mat4b picture = session.picture();
  const cv::Mat4b truth = truthOf({goal});
  EXPECT_GT(cv::PSNR(picture, truth), 29);
  EXPECT_NEAR(session.levelAt(picture, session.shadowOf(goal)),
              session.levelAt(truth, session.shadowOf(goal)), 12);
}

TEST(Stager, AReflectionGoesAlongWithItsObject) {
  constexpr double gloss = 0.4;
  const Ball before{-0.45, 2.1, 0.25, {0.05F, 0.9F, 0.9F}}, after{0.5, 2.1, 0.25, before.colour};
  Session session({before}, gloss);
  session.move(0, after);
  const cv::Mat4b picture = session.picture(), truth = truthOf({after}, gloss);
  for (const Ball& ball : {before, after}) {
    const Vec3 image = session.studio.footOf(ball) - session.studio.up * 1.4 * ball.radius;
    const auto tintIn = [&](const cv::Mat4b& pixels) {
      return session.levelAt(pixels, image, 1) - session.levelAt(pixels, image, 0);
    };
    EXPECT_LT(std::abs(tintIn(picture) - tintIn(truth)),
              0.5 * std::abs(tintIn(pixelsOf(session.photo)) - tintIn(truth)));
  }
}

TEST(Stager, PixelsOutsideTheRegionAndWindowsAreTheOriginals) {
  Session session({red});
  session.move(0, {0.4, 2.6});
  const Frame frame = session.frame();
  EXPECT_EQ(
      cv::norm(frame.image, session.photo.linear(session.photo.frame()), cv::NORM_INF, frame.region == 0), 0);
  EXPECT_LT(cv::mean(frame.region)[0], 0.4 * 255);

  cv::Mat1b outside = frame.region.clone();
  for (const cv::Rect& window : session.stage().windows(session.edit)) outside(window) = 0;
  EXPECT_FALSE(cv::hasNonZero(outside));
}

TEST(Stager, TilesMeetWithoutASeam) {
  Session session({red});
  session.move(0, {0.3, 1.7});
  const Stage stage = session.stage();
  const cv::Mat4b whole = session.picture();
  cv::RNG random(3);
  for (int i = 0; i < 20; ++i) {
    const cv::Rect tile(random.uniform(0, 280), random.uniform(60, 200), random.uniform(1, 100),
                        random.uniform(1, 80));
    EXPECT_LE(cv::norm(toSrgb(stage.draw(session.edit, tile, tile.size()).image), whole(tile), cv::NORM_INF),
              1)
        << tile;
  }
}

TEST(Stager, ASmallViewShowsTheSamePicture) {
  Session session({red});
  session.move(0, {0.3, 1.7});
  const cv::Size size = session.photo.size() / 3;
  const Frame small = session.stage().draw(session.edit, session.photo.frame(), size);
  EXPECT_GT(cv::PSNR(toSrgb(small.image), toSrgb(resized(session.frame().image, size))), 35);
}

TEST(Stager, DepthDecidesWhatHidesWhatUntilTheOrderIsSet) {
  const Ball behind{0.45, 2.35};
  Session session({red, green});
  session.move(0, behind);
  const Vec3 overlap = session.studio.centreOf(green) + session.studio.up * 0.15;
  const cv::Point2d pixel = session.studio.camera.project(overlap);
  const auto redness = [&] {
    return session.levelAt(session.picture(), overlap, 0) - session.levelAt(session.picture(), overlap, 1);
  };
  EXPECT_LT(redness(), -40);
  EXPECT_EQ(session.stage().pick(session.edit, pixel), 2);

  session.edit.items[0].order = 1;
  EXPECT_GT(redness(), 40);
  EXPECT_EQ(session.stage().pick(session.edit, pixel), 1);
}

TEST(Stager, ALargeThingRightBehindARemovedOneIsMadeWhole) {
  const Ball small{0, 1.95, 0.16}, large{0, 2.6, 0.5, green.colour};
  Session session({small, large});
  session.edit.items[0].removed = true;
  const cv::Mat4b picture = session.picture();
  const Vec3 hidden = session.studio.centreOf(small) + session.studio.up * 0.6 * small.radius;
  EXPECT_GT(session.levelAt(picture, hidden, 1), session.levelAt(picture, hidden, 0) + 20);
}

TEST(Stager, APostReachesTheFloorOnlyWhereItsFootIsHidden) {
  const Studio studio{{{0, 1.9, 0.25}}};
  const Figure ball(studio.photo(), *studio.space(), studio.matte(0), {});
  const View view = View::of(frameOf(studio.camera.size));
  const cv::Mat1b hole = coverageIn(*ball.matte(), view) > 0;
  for (const double right : {0.0, 0.37}) {
    const Vec3 foot = studio.footOf({right, 2.7});
    const cv::Point base = studio.camera.project(foot);
    cv::Mat1b post(view.size, 0);
    post({base.x - 10, base.y - 85, 20, 85}) = 255;
    const auto matte = std::make_shared<Mask>(trimmed({{}, post & ~hole}));
    const Solid solid{studio.floor,
                      {foot + studio.up * 0.3, {0.14, 0.6, 0.14}, levelAxes(studio.up)},
                      matte->bounds(),
                      cv::Mat1f(4, 4, static_cast<float>((foot + studio.up * 0.35).z()))};
    const auto other =
        std::make_shared<const Figure>(studio.camera, matte, solid, LinearImage::zeros(matte->pixels.size()));
    cv::Mat1b whole = matte->cut(frameOf(view.size));
    for (const Remnant& remnant : remnantsBehind(ball, {other}, view, hole, {}))
      whole |= remnant.certain.cut(frameOf(view.size));
    EXPECT_EQ(hole(base) != 0, right == 0);
    EXPECT_NEAR(cv::boundingRect(whole).br().y, base.y, 8) << right;
  }
}

TEST(Stager, ACopyLeavesItsOriginal) {
  const Ball goal{0.6, 2.1};
  Session session({red});
  session.edit.items.push_back({2, session.edit.items[0].matte, {session.studio.shift(red, goal)}, true});
  EXPECT_GT(cv::PSNR(session.picture(), truthOf({red, goal})), 30);
}

TEST(Stager, ObjectsThatTouchLeaveNothingOfEachOther) {
  Session session({{-0.1, 2.3}, {0.1, 1.95, 0.2, green.colour}});
  for (Item& item : session.edit.items) item.removed = true;
  EXPECT_GT(cv::PSNR(session.picture(), truthOf({})), 32);
}

TEST(Stager, EarlierEditsLeaveNoTrace) {
  Session wandering({red, green});
  wandering.move(1, {0.2, 2.8});
  wandering.stage(Quality::preview);
  wandering.move(0, {0, 1.5});
  wandering.stage();
  wandering.edit.items[1].pose = {};

  Session direct({red, green});
  direct.move(0, {0, 1.5});
  EXPECT_EQ(cv::norm(wandering.picture(), direct.picture(), cv::NORM_INF), 0);
}

TEST(Stager, AnErasedPartOfTheRegionKeepsTheOriginal) {
  Session session({red});
  session.edit.items[0].removed = true;
  const cv::Point2d centre = session.studio.camera.project(session.studio.centreOf(red));
  session.edit.regionStrokes.push_back({{centre}, 12, true});
  const cv::Rect kept = grown({cv::Point(centre), cv::Size(1, 1)}, 6);
  EXPECT_FALSE(cv::hasNonZero(session.frame().region(kept)));
  EXPECT_EQ(cv::norm(session.picture()(kept), pixelsOf(session.photo)(kept), cv::NORM_INF), 0);

  session.edit.regionStrokes.push_back({{centre}, 14, false});
  EXPECT_GT(cv::PSNR(session.picture(), truthOf({})), 36);
}

TEST(Stager, WhatIsPaintedIntoTheRegionIsFilled) {
  const Ball crumb{-0.1, 1.9, 0.03, green.colour};
  Session session({red, crumb});
  session.edit.items.pop_back();
  session.edit.items[0].removed = true;
  const Vec3 centre = session.studio.centreOf(crumb);
  session.edit.regionStrokes.push_back({{session.studio.camera.project(centre)}, 16, false});
  EXPECT_NEAR(session.levelAt(session.picture(), centre, 0), session.levelAt(truthOf({}), centre, 0), 15);
}

TEST(Stager, TheGrabbedPointStaysUnderThePointer) {
  Session session({red});
  const Stage stage = session.stage(Quality::preview);
  const cv::Point2d from = session.studio.camera.project(session.studio.centreOf(red));
  cv::RNG random(5);
  for (int i = 0; i < 30; ++i) {
    const cv::Point2d to(random.uniform(40.0, 340.0), random.uniform(60.0, 240.0));
    Edit edit = session.edit;
    edit.items[0].pose = stage.dragged(edit.items[0], from, to);
    EXPECT_EQ(stage.pick(edit, to), 1) << to;
  }
  EXPECT_EQ(stage.dragged(session.edit.items[0], from, from), Pose{});
}

TEST(Stager, WildPosesAreHeldBack) {
  Session session({red});
  const Stage stage = session.stage(Quality::preview);
  cv::RNG random(9);
  for (int i = 0; i < 60; ++i) {
    const double reach = std::pow(10, random.uniform(1.0, 7.0));
    session.edit.items[0].pose = {{random.gaussian(reach), random.gaussian(reach)},
                                  std::exp(random.gaussian(2))};
    EXPECT_TRUE(cv::checkRange(stage.draw(session.edit, session.photo.frame(), {96, 72}).image));
    EXPECT_TRUE(std::isfinite(cv::norm(stage.foot(session.edit.items[0]))));
  }
}

TEST(Stager, WorkCanBeTakenUpAgainAfterCancel) {
  Session session({red});
  session.move(0, {0.5, 1.6});
  for (const int reports : {1, 2}) {
    std::stop_source source;
    int seen = 0;
    const Job job{source.get_token(), [&](const std::string&, double) {
                    if (++seen == reports) source.request_stop();
                  }};
    EXPECT_THROW(session.stager.prepare(session.edit, Quality::full, job), Cancelled);
  }
  EXPECT_GT(cv::PSNR(session.picture(), truthOf({{0.5, 1.6}})), 29);
}

TEST(Stager, AnyMaskOnAnyPhotoGivesAPicture) {
  cv::RNG random(11);
  for (const cv::Size& size :
       {cv::Size(1, 1), cv::Size(2, 3), cv::Size(300, 2), cv::Size(3, 200), cv::Size(64, 48)}) {
    cv::Mat4b pixels(size);
    random.fill(pixels, cv::RNG::UNIFORM, 0, 256);
    const Photo photo = Photo::fromSrgb(pixels);
    Stager stager(photo, std::make_shared<Space>(solveSpace({size, photo.srgb(photo.frame(), size)})),
                  nullptr);
    for (const cv::Rect& area :
         {photo.frame(), cv::Rect(0, 0, 1, 1), cv::Rect(0, size.height - 1, size.width, 1)}) {
      for (const uchar coverage : {255, 20}) {
        const Edit edit{
            {{1, std::make_shared<Mask>(area.tl(), cv::Mat1b(area.size(), coverage)), {{1.5, 1}}}}};
        const Stage stage = stager.prepare(edit, Quality::full);
        EXPECT_TRUE(cv::checkRange(stage.draw(edit, photo.frame(), size).image)) << size << area;
      }
    }
  }
}

}  // namespace
}  // namespace restage
