#include <gmock/gmock.h>

#include "geometry/mount.h"
#include "imaging/clean_plate.h"
#include "imaging/draft/parts.h"
#include "imaging/finish.h"
#include "tests/support/session.h"

namespace restage::testing {
namespace {

const Ball aside{0.15, 2.1};

cv::Mat1b around(const Session& session, const Ball& ball, double radii) {
  const Vec3 centre = session.studio.centreOf(ball);
  cv::Mat1b disc = cv::Mat1b::zeros(session.photo.size());
  cv::circle(disc, session.studio.camera.project(centre),
             cvRound(radii * ball.radius * session.studio.camera.focal / centre.z()), 255, cv::FILLED);
  return disc;
}

double rmsBetween(const cv::Mat& one, const cv::Mat& other, const cv::Mat1b& where) {
  return cv::norm(one, other, cv::NORM_L2, where) / std::sqrt(3.0 * cv::countNonZero(where));
}

TEST(HardPictures, AnObjectTakesOnTheShadeThatItMovesIntoAndThrowsNoSecondShadowThere) {
  const Ball shaded{0.55, 2.1};
  Session session(Studio{.balls = {red}, .awning = -0.1});
  session.move(0, shaded);
  const cv::Mat4b picture = session.picture(),
                  truth = pixelsOf(Studio{.balls = {shaded}, .awning = -0.1}.photo());
  const Vec3 centre = session.studio.centreOf(shaded);
  EXPECT_GT(session.levelAt(pixelsOf(session.photo), session.studio.centreOf(red), 0),
            40 + session.levelAt(truth, centre, 0));
  EXPECT_NEAR(session.levelAt(picture, centre, 0), session.levelAt(truth, centre, 0), 20);
  EXPECT_NEAR(session.levelAt(picture, session.shadowOf(shaded)),
              session.levelAt(truth, session.shadowOf(shaded)), 12);
}

TEST(HardPictures, ABallThatAnotherOrTheFrameCutsComesOutWhole) {
  const Ball front{0.1, 1.6, 0.2, {0.1F, 0.6F, 0.1F}}, open{-0.5, 2.2};
  for (const Ball& cut : {Ball{0.27, 2.2}, Ball{1.03, 2.2}}) {
    Session session({cut, front});
    session.move(0, open);
    const Frame frame = session.frame();
    std::vector<cv::Mat1b> channels;
    cv::split(toSrgb(frame.image), channels);
    const cv::Mat1b inside = around(session, open, 0.85);
    EXPECT_GT(cv::countNonZero(inside & (channels[0] > 1.5 * channels[1])), 0.95 * cv::countNonZero(inside))
        << cut.right;
    EXPECT_GT(cv::countNonZero(frame.invented), 0.05 * cv::countNonZero(inside));
    EXPECT_NEAR(session.stage().wholeSolid(session.edit.items[0])->box.size.x(), 2 * cut.radius, 0.1);
  }
}

TEST(HardPictures, WhatStandsInFrontIsNotCompleted) {
  Session session({{0.1, 1.6}, {0.2, 2.05}});
  session.move(0, {-0.5, 1.6});
  EXPECT_EQ(session.stage().wholeSolid(session.edit.items[0]), nullptr);
}

TEST(HardPictures, GlassLeavesItsBackgroundBehindAndShowsTheNewOne) {
  Session session({red});
  const auto behindGlass = [](const Ball& ball) {
    const Studio full{.balls = {ball}};
    const cv::Rect frame = frameOf(full.camera.size);
    cv::Mat3b pixels = Studio{}.photo().srgb(frame, frame.size());
    cv::Mat3b(pixels * 0.85 + cv::Scalar(5, 25, 25)).copyTo(pixels, full.matte(0)->cut(frame) > 127);
    return Photo::fromSrgb(pixels);
  };
  const Photo photo = behindGlass(red);
  session.move(0, aside);
  Stager stager(photo, session.studio.space(), nullptr);
  const auto error = [&](bool seeThrough) {
    session.edit.items[0].treatment.seeThrough = seeThrough;
    const Frame frame =
        stager.prepare(session.edit, Quality::full).draw(session.edit, photo.frame(), photo.size());
    return rmsBetween(toSrgb(frame.image), pixelsOf(behindGlass(aside)), around(session, aside, 0.8));
  };
  EXPECT_LT(error(true), 0.6 * error(false));
}

TEST(HardPictures, TheLenssBlurIsFoundWhereThereIsAnyAndOnlyThere) {
  Space space{Camera::centred({640, 480}, 600), {}, cv::Mat1f(480, 640), true};
  cv::Mat3b sharp(480, 640, cv::Vec3b::all(128)), soft(480, 640);
  cv::RNG dice(3);
  for (int i = 0; i < 900; ++i)
    cv::circle(sharp, {dice.uniform(0, 640), dice.uniform(0, 480)}, 14, cv::Scalar::all(dice(256)),
               cv::FILLED, cv::LINE_AA);
  for (int y = 0; y < 480; y += 8) {
    const double inverse = 0.2 + 0.8 * y / 480;
    space.depth.rowRange(y, y + 8) = 1 / inverse;
    cv::GaussianBlur(sharp.rowRange(y, y + 8), soft.rowRange(y, y + 8), {},
                     0.01 + 5 * std::abs(inverse - 0.8));
  }
  const Defocus found = measureDefocus(Photo::fromSrgb(soft), space);
  EXPECT_NEAR(found.focus, 0.8, 0.08);
  EXPECT_NEAR(found.at(1 / 0.3), 2.5, 0.8);
  EXPECT_EQ(measureDefocus(Photo::fromSrgb(sharp), space).growth, 0);
}

TEST(HardPictures, ADrawingGetsNeitherShadowNorGrain) {
  Session session({red});
  cv::Mat3b pixels(session.photo.size(), cv::Vec3b(230, 220, 190));
  pixels.setTo(cv::Scalar(200, 40, 40), session.edit.items[0].matte->cut(session.photo.frame()) > 127);
  const Photo drawing = Photo::fromSrgb(pixels);
  session.move(0, aside);
  const Stage stage = Stager(drawing, session.studio.space(), nullptr).prepare(session.edit, Quality::full);
  const cv::Mat4b picture = toSrgb(stage.draw(session.edit, drawing.frame(), drawing.size()).image);
  EXPECT_LE(cv::norm(picture, cv::Mat4b(picture.size(), {230, 220, 190, 255}), cv::NORM_INF,
                     ~around(session, aside, 1.3)),
            1);
}

TEST(HardPictures, APictureSlidesAlongItsWall) {
  const Studio studio;
  const Mask picture{{60, 8}, cv::Mat1b(30, 40, 255)};
  const Solid solid = fitSolid(*studio.space(), picture, mountedBox(*studio.space(), picture, Mount::wall));
  EXPECT_GT(solid.support->normal.dot(studio.wall.normal), 0.999);
  EXPECT_NEAR(studio.wall.heightOf(place(studio.camera, solid, {.by = {150, 20}}).to), 0, 0.05);
  EXPECT_THROW(mountedBox(*studio.space(), picture, Mount::ceiling), Error);
}

TEST(Treatments, EachSettingChangesWhatItNamesAndTilesMeet) {
  Session session({red});
  session.move(0, aside);
  const Stage stage = session.stage();
  const cv::Rect frame = session.photo.frame();
  const auto with = [&](const Treatment& treatment) {
    session.edit.items[0].treatment = treatment;
    const cv::Mat4b whole = toSrgb(stage.draw(session.edit, frame, frame.size()).image);
    const cv::Rect half(0, 0, 215, frame.height);
    EXPECT_LE(cv::norm(toSrgb(stage.draw(session.edit, half, half.size()).image), whole(half), cv::NORM_INF),
              2);
    return whole;
  };
  const cv::Mat4b plain = with({}), bare = truthOf({});
  const Vec3 shadow = session.shadowOf(aside), centre = session.studio.centreOf(aside),
             foot = session.studio.footOf(aside);
  const auto change = [&](const Treatment& treatment, const Vec3& point, int channel = 1) {
    return session.levelAt(with(treatment), point, channel) - session.levelAt(plain, point, channel);
  };
  EXPECT_NEAR(session.levelAt(with({.shadowDensity = 0}), shadow), session.levelAt(bare, shadow), 4);
  EXPECT_GT(change({.shadowTurn = 180}, shadow), 30);
  EXPECT_LT(change({.shadowTurn = 180}, 2 * foot - shadow), -20);
  EXPECT_GT(change({.shadowSoftness = 10}, shadow), 5);
  EXPECT_LT(change({.reflection = 0.5}, 2 * foot - centre), -8);
  EXPECT_GT(change({.exposure = 0.5}, centre, 0), 15);
  EXPECT_LT(change({.warmth = 1}, centre, 2), -8);
  EXPECT_LT(change({.tint = 1}, centre), -4);
  const cv::Mat1b rim = around(session, aside, 0.95) & ~around(session, aside, 0.85);
  for (const Treatment& edge : {Treatment{.blur = 4}, {.feather = 10}, {.choke = 6}}) {
    EXPECT_GT(rmsBetween(with(edge), plain, rim), 10);
    EXPECT_NEAR(change(edge, centre, 0), 0, 3);
  }
}

TEST(Treatments, NoEngineChangesALockedColourOrGetsTheDraftsDetailOverGlass) {
  Session session({red});
  session.move(0, aside);
  Treatment& treatment = session.edit.items[0].treatment;
  const cv::Mat4b draft = session.picture();
  cv::Mat3b drawn;
  cv::cvtColor(draft, drawn, cv::COLOR_RGBA2RGB);
  drawn.setTo(cv::Scalar(40, 40, 200), around(session, aside, 1));
  const auto finish = [&] {
    session.edit.finishes.clear();
    session.edit.finishes = {std::make_shared<Finish>(
        Finisher(session.stage(), session.edit, View::of(session.photo.frame())).finish(drawn))};
  };
  finish();
  const cv::Mat1b middle = around(session, aside, 0.7);
  EXPECT_GT(rmsBetween(session.picture(), draft, middle), 50);
  treatment.keepsColour = true;
  EXPECT_LT(rmsBetween(session.picture(), draft, middle), 0.5);
  treatment = {.seeThrough = true};
  finish();
  EXPECT_EQ(cv::norm(session.edit.finishes[0]->gain, cv::NORM_INF, middle), 0);
}

TEST(Repairs, ACleanPlateIsAlignedAndMatchedAndAnotherSceneIsRefused) {
  Session session({red, green});
  session.edit.items[0].removed = true;
  const cv::Rect frame = session.photo.frame();
  cv::Mat3b shifted;
  cv::Mat shake = cv::getRotationMatrix2D({150, 100}, 0.4, 1);
  shake.at<double>(0, 2) += 3.3;
  cv::warpAffine(Studio{}.photo().srgb(frame, frame.size()) * 0.9, shifted, shake, frame.size(),
                 cv::INTER_CUBIC, cv::BORDER_REFLECT);
  session.edit.repairs.plate = alignPlate(session.photo, Photo::fromSrgb(shifted), "plate.jpg");
  EXPECT_LT(rmsBetween(session.picture(), truthOf({green}), around(session, red, 3)), 3.5);

  cv::Mat3b other(frame.size());
  cv::RNG(1).fill(other, cv::RNG::UNIFORM, 0, 256);
  for (const cv::Mat3b& wrong :
       {other, cv::Mat3b(other.rowRange(0, 100)), cv::Mat3b(frame.size(), cv::Vec3b::all(99))})
    EXPECT_THAT([&] { alignPlate(session.photo, Photo::fromSrgb(wrong), "other.jpg"); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr("other.jpg")));
}

TEST(Repairs, ACloneFollowsTheFloorsPerspectiveAndAHealTakesOnTheLight) {
  Session session({red});
  const Studio& studio = session.studio;
  const auto pixelOf = [&](double right, double ahead) {
    return studio.camera.project(studio.footOf({right, ahead}));
  };
  session.edit.items.clear();
  // Two tiles farther off, the floor is the same, and smaller in the picture.
  session.edit.repairs.clonings = {{{{pixelOf(0.3, 1.6)}, 40}, pixelOf(0.3, 1.6), pixelOf(0.3, 2.3)}};
  const Frame frame = session.frame();
  EXPECT_GT(cv::countNonZero(frame.region), 4000);
  EXPECT_LT(rmsBetween(toSrgb(frame.image), pixelsOf(session.photo), frame.region), 5);

  const Vec3 shadow = session.shadowOf(red);
  const cv::Point2d shaded = studio.camera.project(shadow);
  for (const bool heals : {false, true}) {
    session.edit.repairs.clonings = {{{{shaded}, 5}, shaded, pixelOf(0.5, 2.25), heals}};
    const double change =
        session.levelAt(session.picture(), shadow) - session.levelAt(pixelsOf(session.photo), shadow);
    EXPECT_EQ(change < 20, heals) << change;
  }
}

TEST(Repairs, StrokesSayWhatWasShadowAndWhereAFillComesFrom) {
  Session session({red});
  session.edit.items[0].removed = true;
  const Vec3 shadow = session.shadowOf(red);
  session.edit.repairs.shadow = {{{session.studio.camera.project(shadow)}, 6, true}};
  EXPECT_EQ(session.levelAt(session.picture(), shadow), session.levelAt(pixelsOf(session.photo), shadow));
  session.edit.repairs.shadow.push_back({{session.studio.camera.project(shadow)}, 9});
  EXPECT_NEAR(session.levelAt(session.picture(), shadow), session.levelAt(truthOf({}), shadow), 15);

  // The wall is bare, so a fill from it has no joints.
  const auto joints = [&] {
    cv::Mat1b level;
    cv::extractChannel(session.picture(), level, 1);
    cv::morphologyEx(level, level, cv::MORPH_BLACKHAT, cv::Mat1b::ones(7, 7));
    return cv::countNonZero((level > 18) & around(session, red, 0.7));
  };
  const int usual = joints();
  session.edit.repairs = {.sources = {{{{30, 20}, {350, 20}}, 22}}};
  EXPECT_LT(joints(), usual / 3);
  session.edit.repairs = {.barred = {{{{0, 180}, {384, 180}}, 125}}};
  EXPECT_LT(joints(), usual / 3);
}

}  // namespace
}  // namespace restage::testing
