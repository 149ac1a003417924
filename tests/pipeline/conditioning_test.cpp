#include "pipeline/engines/conditioning.h"

#include <gmock/gmock.h>

#include "geometry/layout_image.h"
#include "tests/support/session.h"

namespace restage::testing {
namespace {

using ::testing::HasSubstr;

TEST(EngineWindows, HoldTheirAreasApartAtTheModelsSizeWithoutSquashing) {
  cv::RNG random(4);
  for (int trial = 0; trial < 300; ++trial) {
    const cv::Size frame(random.uniform(40, 8000), random.uniform(40, 6000));
    std::vector<cv::Rect> areas(random.uniform(1, 4));
    for (cv::Rect& area : areas) {
      area = cv::Rect(random.uniform(0, frame.width), random.uniform(0, frame.height),
                      random.uniform(1, 1500), random.uniform(1, 1500)) &
             frameOf(frame);
    }
    const std::vector<EngineWindow> windows = windowsRound(areas, frame, 16);
    for (const cv::Rect& area : areas) {
      EXPECT_EQ(
          std::ranges::count_if(windows, [&](const auto& window) { return (window.area() & area) == area; }),
          1);
    }
    for (const EngineWindow& window : windows) {
      const View& view = window.view;
      EXPECT_EQ(window.area() & frameOf(frame), window.area());
      EXPECT_EQ(window.grid() * 16, window.size);
      EXPECT_NEAR(window.grid().area(), 1024, 200);
      EXPECT_NEAR(view.scaleX() / view.scaleY(), 1,
                  1.0 / std::min(view.size.width, view.size.height) +
                      1.0 / std::min(view.area.width, view.area.height));
    }
  }
}

TEST(EngineWindows, KeepPlacesFarApartSeparateAndSmallEditsAtFullSize) {
  const auto windows = windowsRound({{100, 100, 80, 80}, {5000, 3000, 90, 90}}, {6000, 4000}, 16);
  ASSERT_EQ(windows.size(), 2);
  EXPECT_NEAR(windows[1].view.scale(), 1, 0.01);
}

struct Briefing : Session {
  using Session::Session;

  std::vector<Pass> passes(Conditioning conditioning, Fidelity fidelity = Fidelity::exact) {
    return passesFor(conditioning, {stage(), *studio.space(), edit, window, fidelity});
  }
  cv::Point pixelOf(const Ball& ball) const {
    return window.view.fromPhoto(studio.camera.project(studio.centreOf(ball)));
  }
  int tokenOf(const Ball& ball) const {
    return pixelOf(ball).y / 16 * window.grid().width + pixelOf(ball).x / 16;
  }
  bool showsRed(const cv::Mat3b& picture, const Ball& ball) const {
    return picture(pixelOf(ball))[0] > 1.5 * picture(pixelOf(ball))[1];
  }

  EngineWindow window = windowsRound({photo.frame()}, photo.size(), 16).front();
};

const Ball farther{0.0, 2.8};

TEST(RopeConditioning, TakesOffsetScaleDepthAndPromptFromTheScene) {
  Briefing briefing({red});
  briefing.move(0, farther);
  const Pass pass = briefing.passes(Conditioning::rope).at(0);
  EXPECT_EQ(pass.prompt, "Move the object to the right and farther back.");
  ASSERT_EQ(pass.references.size(), 2);
  EXPECT_TRUE(briefing.showsRed(pass.references[0], red));
  EXPECT_EQ(pass.references[1](briefing.pixelOf(red)), cv::Vec3b::all(255));
  cv::Point2d landing;
  std::set<int> streams;
  for (const inference::Displacement& moved : pass.rope.warp) {
    landing +=
        cv::Point2d(moved.column + 0.5, moved.row + 0.5) * 16 / static_cast<double>(pass.rope.warp.size());
    streams.insert(moved.stream);
  }
  EXPECT_EQ(streams, (std::set{1, 2}));
  EXPECT_LT(cv::norm(landing - cv::Point2d(briefing.pixelOf(farther))), 6);

  briefing.edit.items[0].removed = true;
  const Pass removal = briefing.passes(Conditioning::rope).at(0);
  EXPECT_THAT(removal.prompt, HasSubstr("Remove"));
  EXPECT_TRUE(removal.rope.warp.empty());
  EXPECT_LT(pass.rope.depth[briefing.tokenOf(farther)], removal.rope.depth[briefing.tokenOf(farther)] - 0.05);
  EXPECT_NEAR(pass.rope.depth[briefing.tokenOf(red)], removal.rope.depth[briefing.tokenOf(red)], 1e-3);
}

TEST(RopeConditioning, GivesEachObjectAStreamAndBlendsWhatItCannotMove) {
  Briefing briefing({red, green});
  briefing.move(0, farther);
  briefing.edit.items[1].pose.scale = 0.7;
  Item copy = briefing.edit.items[0];
  const Ball nearer{-0.2, 1.6};
  copy.copy = true;
  copy.pose.by = briefing.studio.shift(red, nearer);
  briefing.edit.items.push_back(copy);
  const Pass pass = briefing.passes(Conditioning::rope).at(0);
  ASSERT_EQ(pass.references.size(), 4);
  EXPECT_THAT(pass.prompt,
              ::testing::ContainsRegex("Move .*Picture 2.* Make .*Picture 3 smaller. Blend .*Picture 4"));
  EXPECT_TRUE(briefing.showsRed(pass.references[0], nearer));
  EXPECT_FALSE(briefing.showsRed(pass.references[0], farther));
  EXPECT_TRUE(std::ranges::contains(pass.rope.warp, 3, &inference::Displacement::stream));
  EXPECT_FALSE(std::ranges::contains(pass.rope.warp, 4, &inference::Displacement::stream));
}

bool showsBox(const Briefing& briefing, const cv::Mat3b& layout, const Ball& ball) {
  const cv::Point middle = briefing.pixelOf(ball);
  return std::ranges::any_of(allFaces, [&](Face face) {
    return layout(middle) == colourOf(face) || layout(middle + cv::Point(3, 3)) == colourOf(face);
  });
}

TEST(LayoutConditioning, DrawsLikeBoxesInTurnAndTheCameraLast) {
  const Ball left{-0.3, 3.0}, right{0.7, 2.9};
  Briefing briefing({red, green});
  briefing.move(0, left);
  briefing.move(1, right);
  const std::vector<Pass> passes = briefing.passes(Conditioning::layout);
  ASSERT_EQ(passes.size(), 2);
  EXPECT_EQ(passes[0].prompt, "");
  EXPECT_TRUE(briefing.showsRed(passes[0].references[0], red));
  EXPECT_TRUE(showsBox(briefing, passes[0].references[1], red));
  EXPECT_FALSE(showsBox(briefing, passes[0].references[1], green));
  EXPECT_TRUE(showsBox(briefing, passes[0].references[2], left));
  EXPECT_TRUE(passes[1].references[0].empty());
  EXPECT_TRUE(showsBox(briefing, passes[1].references[2], right));
  EXPECT_FALSE(showsBox(briefing, passes[1].references[2], left));
  EXPECT_EQ(briefing.passes(Conditioning::layout, Fidelity::asPublished).size(), 1);

  briefing.edit.camera = {.around = {190, 200}, .yaw = 30};
  const std::vector<Pass> orbited = briefing.passes(Conditioning::layout);
  EXPECT_EQ(cv::norm(orbited[0].references[2], passes[0].references[2]), 0);
  EXPECT_EQ(cv::norm(orbited[1].references[1], passes[1].references[1]), 0);
  EXPECT_GT(cv::norm(orbited[1].references[2], passes[1].references[2]), 0);
}

TEST(LayoutConditioning, MovesUnlikeBoxesTogether) {
  Briefing briefing({red, {0.45, 1.9, 0.1}});
  briefing.move(0, farther);
  briefing.edit.items[1].pose.turn = 90;
  EXPECT_EQ(briefing.passes(Conditioning::layout).size(), 1);
}

TEST(DraftConditioning, ShowsTheDraft) {
  Briefing briefing({red});
  briefing.move(0, farther);
  const Pass pass = briefing.passes(Conditioning::draft).at(0);
  EXPECT_TRUE(briefing.showsRed(pass.references.at(0), farther));
  EXPECT_FALSE(briefing.showsRed(pass.references.at(0), red));
}

}  // namespace
}  // namespace restage::testing
