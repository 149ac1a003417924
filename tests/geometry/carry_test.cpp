#include "geometry/carry.h"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

const cv::Size size(160, 128), grid(10, 8);

/// A floor that recedes up the picture, with a block at depth 2.
struct Block {
  explicit Block(const cv::Rect& area = {32, 48, 32, 32}) {
    depth.forEach([](float& z, const int* at) { z = 6 - 0.02F * static_cast<float>(at[0]); });
    floor = depth.clone();
    carry.mask(area) = 255;
    depth(area) = 2;
  }
  cv::Mat1f target(Fidelity fidelity = Fidelity::exact) const {
    return targetDepth(depth, {&carry, 1}, fidelity);
  }

  cv::Mat1f depth = cv::Mat1f(size), floor;
  Carry carry{cv::Mat1b::zeros(size)};
};

TEST(TargetDepth, FillsTheHoleAndCarriesTheObjectWithItsChangeOfDepth) {
  Block block;
  block.carry.offset = {70, 10};
  block.carry.farther = 0.5;
  const cv::Mat1f target = block.target();
  EXPECT_NEAR(target(64, 48), block.floor(64, 48), 0.02);
  EXPECT_FLOAT_EQ(target(74, 118), 2.5);
  EXPECT_NEAR(target(74, 102), std::lerp(block.floor(74, 102), 2.5, 1.0 / 3), 1e-5);
  EXPECT_EQ(target(74, 101), block.floor(74, 101));
}

TEST(TargetDepth, KeepsWhatIsNearer) {
  Block block;
  block.depth(cv::Rect(110, 0, 10, 128)) = 1;
  block.carry.offset = {70, 0};
  EXPECT_EQ(block.target()(64, 115), 1);
  EXPECT_EQ(block.target()(64, 125), 2);
}

TEST(TargetDepth, FollowsScaleUnlessAsPublished) {
  Block block;
  block.carry.scale = 1.5;
  EXPECT_EQ(block.target()(64, 28), 2);
  EXPECT_GT(block.target(Fidelity::asPublished)(64, 28), 4);
}

TEST(TargetDepth, StaysFiniteForAMaskOfEverythingAndGainsSpanOneToTwo) {
  Block block;
  EXPECT_NEAR(cv::norm(depthGains(block.depth, size), cv::NORM_INF), 2, 1e-6);
  EXPECT_NEAR(depthGains(block.depth, grid)(3, 2), 1, 1e-6);
  block.carry.mask = 255;
  EXPECT_TRUE(cv::checkRange(depthGains(block.target(), grid), true, nullptr, 0.999, 2.001));
}

TEST(Warp, AsPublishedRoundsToTokensWithTiesToEvenAndClamps) {
  Carry carry = Block().carry;
  carry.offset = {40, 200};
  const std::vector<TokenMove> moves = warpOf(carry, grid, Fidelity::asPublished);
  ASSERT_EQ(moves.size(), 4);
  EXPECT_EQ(moves.front().from, cv::Point(2, 3));
  EXPECT_EQ(moves.front().to, cv::Point2f(4, 7));
  carry.offset = {16, 0};
  carry.scale = 2;
  EXPECT_EQ(warpOf(carry, grid, Fidelity::asPublished).front().to, cv::Point2f(2, 2));
  EXPECT_EQ(warpOf(carry, grid, Fidelity::asPublished).back().to, cv::Point2f(4, 4));
}

TEST(Warp, LandsBetweenTokensAndScalesOnTheSpot) {
  Carry carry = Block().carry;
  carry.offset = {4, 0};
  EXPECT_EQ(warpOf(carry, grid, Fidelity::exact).front().to, cv::Point2f(2.25, 3));
  carry.offset = {};
  carry.scale = 2;
  EXPECT_EQ(warpOf(carry, grid, Fidelity::exact).front().to, cv::Point2f(1.5, 2.5));
  EXPECT_TRUE(warpOf(carry, grid, Fidelity::asPublished).empty());
}

TEST(Warp, GivesEvenAHairItsTokens) {
  cv::RNG random(3);
  for (int trial = 0; trial < 20; ++trial) {
    Carry carry = Block({random.uniform(0, 160), random.uniform(0, 60), 1, random.uniform(1, 60)}).carry;
    carry.offset = {random.uniform(-300.0, 300.0), 20};
    const std::vector<TokenMove> moves = warpOf(carry, grid, Fidelity::exact);
    EXPECT_FALSE(moves.empty());
    for (const TokenMove& move : moves) EXPECT_TRUE(cv::Rect2f(0, 0, 9.001F, 7.001F).contains(move.to));
  }
}

}  // namespace
}  // namespace restage
