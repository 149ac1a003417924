#include "tests/app/program.h"

namespace restage {
namespace {

class Projects : public Program {
 protected:
  bool same(const std::string& one, const std::string& other) const {
    return cv::norm(samplesIn(one), samplesIn(other), cv::NORM_INF) == 0;
  }

  const std::string move = "move photo.png --mask mask.png --by -60,5 --engine draft ";
};

TEST_F(Projects, RenderGivesWhatWasSavedWithoutThePhotoAndDrawsItAgainOnAnotherFrame) {
  ASSERT_EQ(run(move + "-o moved.png --save work.restage").status, 0);
  Photo::fromSrgb(cv::Mat(samplesIn("photo.png") / 2)).save(folder / "dark.png", {});
  std::filesystem::rename(folder / "photo.png", folder / "gone.png");
  const Outcome outcome = run("render work.restage -o again.png");
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(same("again.png", "moved.png"));
  ASSERT_EQ(run("render work.restage --photo gone.png -o redrawn.png").status, 0);
  EXPECT_TRUE(same("redrawn.png", "moved.png"));
  ASSERT_EQ(run("render work.restage --photo dark.png -o darker.png").status, 0);
  EXPECT_LT(cv::norm(samplesIn("darker.png") * 2, samplesIn("moved.png"), cv::NORM_L1 | cv::NORM_RELATIVE),
            0.02);

  expectRefusal("render work.restage --arrangement Other -o x.png", "Arrangement 1");
  expectRefusal("render work.restage --save work.restage", "also an input");
  expectRefusal("render moved.png -o x.png", "not a whole zip");
  expectRefusal("render work.restage --preset web -o x.psd", "no preset");
}

TEST_F(Projects, ExportsAMaskDepthAndAnAnimationOfTheMove) {
  ASSERT_EQ(run(move + "--mask-out new.png --depth-out depth.tif --animation move.webp").status, 0);
  const cv::Rect moved = cv::boundingRect(samplesIn("new.png") > 127);
  EXPECT_NEAR(moved.x, block.x - 60, 5);
  const cv::Mat1f depth = samplesIn("depth.tif");
  const cv::Point top(moved.x + moved.width / 2, moved.y + 4);
  EXPECT_LT(depth(top), 0.9 * depth(top.y, 10));
  const Bytes animation = readFile(folder / "move.webp");
  EXPECT_GT(std::ranges::distance(std::views::split(animation, std::string_view("ANMF"))), 30);
}

TEST_F(Projects, ALabelledPresetShrinksAndWritesOnlyInTheCorner) {
  ASSERT_EQ(run(move + "--longest 160 -o plain.png").status, 0);
  ASSERT_EQ(run(move + R"(--longest 160 --label "<b>&" -o labelled.png)").status, 0);
  cv::Mat1w change;
  cv::extractChannel(cv::abs(samplesIn("plain.png") - samplesIn("labelled.png")), change, 0);
  EXPECT_EQ(change.size(), cv::Size(160, 119));
  const cv::Rect label = cv::boundingRect(change > 0);
  EXPECT_GT(label.width, 30);
  EXPECT_TRUE(label.x > 80 && label.y > 80);
}

}  // namespace
}  // namespace restage
