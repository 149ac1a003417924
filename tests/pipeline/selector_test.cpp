#include "pipeline/selector.h"

#include "pipeline/sample.h"
#include "pipeline/selection/reading.h"
#include "tests/support/models.h"
#include "tests/support/studio.h"

// Encoding a photo takes seconds, so each test asks all that it can of one.
namespace restage {
namespace {

using testing::Studio;

double overlapOf(const Mask& one, const Mask& other) {
  const cv::Rect both = one.bounds() | other.bounds();
  return overlap(one.cut(both) > 127, other.cut(both) > 127);
}

TEST(Selector, FindsEachNeighbourOnceAndNoFloorOrShadow) {
  SKIP_WITHOUT_MODEL("sam");
  const Studio studio{
      {{-0.5, 1.9}, {0.1, 2.9, 0.3, {0.1F, 0.2F, 0.7F}}, {0.55, 1.7, 0.12, {0.1F, 0.6F, 0.1F}}}};
  const auto space = studio.space();
  const Selector selector(studio.photo());
  const Mask frame{{}, cv::Mat1b(studio.camera.size, 255)};

  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(selector.neighbours(frame, {}, *space, {stop.get_token()}), Cancelled);

  const auto near = selector.neighbours(*studio.matte(2), *studio.matte(0), *space);
  ASSERT_EQ(near.size(), 1);
  EXPECT_GT(overlapOf(*near[0], *studio.matte(2)), 0.95);

  const auto all = selector.neighbours(frame, *studio.matte(0), *space);
  ASSERT_EQ(all.size(), 2);
  EXPECT_GT(overlapOf(*all[0], *studio.matte(1)), 0.95);
  EXPECT_EQ(all[1], near[0]);

  const std::vector<Thing> things = selector.things(*space, studio.floor);
  ASSERT_EQ(things.size(), 3);
  EXPECT_EQ(things[2].matte, near[0]);
  EXPECT_GT(overlapOf({{}, selector.outline(things[2].prompt, space.get())}, *near[0]), 0.9);
  EXPECT_TRUE(selector.things(*space, Plane{studio.up, 0.5}).empty());

  Space assumed = *space;
  assumed.measured = false;
  EXPECT_TRUE(selector.neighbours(frame, {}, assumed).empty());
}

TEST(Selector, FollowsClicksAndRectanglesOnTheSample) {
  SKIP_WITHOUT_MODEL("sam");
  const Selector selector(Photo::decode(bundledSample().file, "the sample"));
  const auto outline = [&](const Prompt& prompt) { return selector.outline(prompt, nullptr); };
  const cv::Point head(590, 328), body(582, 365), box(690, 350), door(560, 160), drawer(510, 103);

  const cv::Mat1b duck = outline({{head}});
  EXPECT_TRUE(duck(body));
  EXPECT_NEAR(cv::countNonZero(duck), 2300, 200);
  EXPECT_FALSE(outline({.inside = {head}, .choice = 1})(body));
  int round = 1;
  while (round < 5 && overlap(outline({.inside = {head}, .choice = round}), duck) < 1) ++round;
  EXPECT_TRUE(round > 1 && round < 5) << round;

  const cv::Mat1b both = outline({{head, box}});
  EXPECT_GT(overlap(both, duck | outline({{box}})), 0.9);
  EXPECT_GT(overlap(outline({{head}, {box}}), duck), 0.9);
  EXPECT_TRUE(outline({{drawer}})(door));
  const cv::Mat1b doorless = outline({{drawer}, {door}});
  EXPECT_TRUE(doorless(drawer));
  EXPECT_FALSE(doorless(door + cv::Point(0, 20)));

  for (const int margin : {2, 20})
    EXPECT_GT(overlap(outline({.rect = grown(cv::boundingRect(duck), margin)}), duck), 0.9) << margin;
  EXPECT_FALSE(cv::hasNonZero(outline({{}, {head}})));
  EXPECT_TRUE(selector.matte({}, nullptr).empty());
}

TEST(Selector, TakesAlongWhatLiesOnTheObject) {
  SKIP_WITHOUT_MODEL("sam");
  const Studio studio{{{0, 2.2, 0.35}, {0, 2.2, 0.1, {0.1F, 0.6F, 0.1F}, 0.69}}};
  const auto space = studio.space();
  const Selector selector(studio.photo());
  const cv::Point2d base = studio.camera.project(studio.centreOf(studio.balls[0]));
  const cv::Point2d load = studio.camera.project(studio.centreOf(studio.balls[1]));
  const auto covers = [](const Mask& matte, const cv::Point& pixel) {
    return matte.cut({pixel, cv::Size(1, 1)})(0, 0) > 127;
  };
  EXPECT_TRUE(covers(selector.matte({{base}}, space.get()), load));
  EXPECT_FALSE(covers(selector.matte({{base}, {load}}, space.get()), load));
}

TEST(Selector, LooksCloselyAtASmallObjectAndLeavesItsShadow) {
  SKIP_WITHOUT_MODEL("sam");
  const Studio studio{{{0.3, 2.2, 0.025}}, Camera::centred({1200, 900}, 1250)};
  const Mask truth = *studio.matte(0);
  const Mask matte =
      Selector(studio.photo()).matte({{studio.camera.project(studio.centreOf(studio.balls[0]))}}, nullptr);
  EXPECT_GT(overlapOf(matte, truth), 0.95);
  EXPECT_TRUE(cv::hasNonZero((matte.pixels > 50) & (matte.pixels < 200)));
}

}  // namespace
}  // namespace restage
