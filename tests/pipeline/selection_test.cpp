#include <gtest/gtest.h>

#include "pipeline/selection/gaps.h"
#include "pipeline/selection/prominence.h"
#include "tests/support/studio.h"

namespace restage {
namespace {

using testing::Studio;

const cv::Size grid(256, 256);

Reading blank() {
  return {{100, 50, 1024, 512}, cv::Mat1f(grid, -10.F)};
}

TEST(Reading, MapsItsCellsOntoThePhoto) {
  const Reading reading = blank();
  reading.logits({10, 20, 30, 40}) = 10;
  EXPECT_EQ(reading.outline().bounds(), cv::Rect(140, 90, 120, 80));
  EXPECT_TRUE(reading.covers({141, 91}));
  EXPECT_FALSE(reading.covers({139, 91}));
  EXPECT_TRUE(blank().outline().empty());
}

TEST(Reading, CleaningDropsDoubtsAndKeepsWhatIsSureOrClicked) {
  const Reading reading = blank();
  reading.logits({20, 20, 60, 60}) = 10;
  reading.logits({30, 30, 2, 2}) = -1;    // a pinhole
  reading.logits({50, 50, 3, 3}) = -8;    // a true hole
  reading.logits({120, 20, 20, 20}) = 9;  // the rest, beyond something that hides the middle
  reading.logits({120, 120, 9, 9}) = 2;   // a stray
  reading.logits({200, 200, 9, 9}) = 2;   // as faint, but clicked
  const cv::Mat1b cells = cleaned(reading, {reading.pixelAt({204, 204})}).cells();
  EXPECT_TRUE(cells(30, 30) && cells(25, 125) && cells(204, 204));
  EXPECT_FALSE(cells(51, 51) || cells(124, 124));
}

TEST(Reading, DoubtfulCellsInTheBackgroundsColourAreGapsOnlyInOpenwork) {
  const Reading reading = blank();
  cv::Mat3b picture(grid, {200, 120, 60});
  const cv::Rect body(40, 40, 160, 160), slit(60, 140, 3, 40), label(100, 140, 10, 10);
  reading.logits(body) = 8;
  reading.logits(slit) = 1;
  reading.logits(label) = 1;
  picture(body) = cv::Vec3b(240, 240, 240);
  picture(slit) = picture(0, 0);
  picture(label) = cv::Vec3b(0, 0, 200);
  EXPECT_EQ(withGaps(reading, picture).size(), reading.size());
  for (const int x : {60, 130}) reading.logits({x, 60, 50, 50}) = -10;
  EXPECT_EQ(withGaps(reading, picture).size(), reading.size() - slit.area());
}

class Prominences : public ::testing::Test {
 protected:
  cv::Mat1b cellsOf(int ball) const {
    return coverageAt(*studio.matte(ball), studio.camera.size, grid) > 127;
  }

  Studio studio{{{-0.3, 1.9}, {-0.15, 2.9, 0.3}}};
  Prominence prominence{*studio.space(), grid};
};

TEST_F(Prominences, PromisesThingsAndNotTheFloorOrTheWall) {
  const cv::Mat1b balls = cellsOf(0) | cellsOf(1);
  EXPECT_GT(shareIn(cellsOf(0), prominence.promise() > 0), 0.9);
  EXPECT_GT(shareIn(prominence.promise() > 0, spread(balls, 2)), 0.98);
  EXPECT_LT(shareIn(balls, prominence.floor()), 0.05);
}

TEST_F(Prominences, TellsAWholeFromAPartAndFromAPatchOfFloor) {
  const Surroundings whole = prominence.around(cellsOf(0));
  EXPECT_GT(whole.behind, 0.6);
  EXPECT_LT(whole.joined, 0.1);
  EXPECT_TRUE(whole.grounded);

  const cv::Mat1b middle = spread(cellsOf(0), -18);
  EXPECT_GT(prominence.around(middle).joined, 0.9);
  EXPECT_GT(overlap(prominence.bodyOf(middle), cellsOf(0)), 0.8);

  cv::Mat1b patch(grid, 0);
  patch({180, 180, 40, 40}) = 255;
  EXPECT_EQ(prominence.around(patch).behind, 0);
  EXPECT_GT(shareIn(patch, prominence.level()), 0.95);
}

TEST_F(Prominences, PartsAThingFromTheOneBehindIt) {
  const cv::Mat1b both = cellsOf(0) | cellsOf(1);
  EXPECT_GT(overlap(prominence.strangersTo(cellsOf(0), both), cellsOf(1)), 0.95);
  EXPECT_FALSE(cv::hasNonZero(prominence.strangersTo(cellsOf(1), both)));
  EXPECT_TRUE(prominence.carries(prominence.floor(), cellsOf(0)));
  EXPECT_FALSE(prominence.carries(cellsOf(0), cellsOf(1)));
}

}  // namespace
}  // namespace restage
