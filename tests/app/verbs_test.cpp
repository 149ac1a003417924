#include <nlohmann/json.hpp>

#include <regex>
#include "tests/app/program.h"

namespace restage {
namespace {

using testing::HasSubstr;

class Verbs : public Program {
 protected:
  testing::AssertionResult succeeds(const std::string& arguments) {
    const Outcome outcome = run(arguments);
    return testing::AssertionResult(outcome.status == 0) << outcome.err;
  }

  cv::Rect redIn(const std::string& name) const {
    cv::Mat red;
    cv::inRange(samplesIn(name), cv::Scalar(40000, 0, 0), cv::Scalar(65535, 20000, 20000), red);
    return cv::boundingRect(red);
  }
};

TEST_F(Verbs, MoveWorksWithoutModelsAndChangesOnlyItsRegion) {
  const Outcome outcome =
      run("move photo.png --mask mask.png --by -60,0 --engine draft -o out.tif --region-out region.png");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(linesIn(outcome.err), 1);
  EXPECT_THAT(outcome.err, HasSubstr("depth model"));
  EXPECT_NEAR(redIn("out.tif").x, block.x - 60, 6);
  EXPECT_NEAR(redIn("out.tif").br().x, block.br().x - 60, 6);

  const cv::Mat untouched = samplesIn("region.png") == 0;
  EXPECT_GT(cv::countNonZero(untouched), size.area() / 3);
  EXPECT_EQ(cv::norm(samplesIn("out.tif"), samplesIn("photo.png"), cv::NORM_INF, untouched), 0);
}

TEST_F(Verbs, ScaleKeepsTheFootInPlace) {
  ASSERT_TRUE(succeeds("move photo.png --mask mask.png --scale 1.5 -o out.png"));
  EXPECT_NEAR(redIn("out.png").height, 1.5 * block.height, 4);
  EXPECT_NEAR(redIn("out.png").br().y, block.br().y, 6);
}

TEST_F(Verbs, ScaleReplacesPerspective) {
  ASSERT_TRUE(succeeds("move photo.png --mask mask.png --by 0,20 --scale 1 -o out.png"));
  EXPECT_NEAR(redIn("out.png").width, block.width, 3);
}

TEST_F(Verbs, ATargetMaskSaysWhereTheObjectGoes) {
  const cv::Rect goal = block - cv::Point(40, 0);
  writeMask(folder / "goal.png", {goal.tl(), cv::Mat1b(goal.size(), 255)}, size);
  ASSERT_TRUE(succeeds("move photo.png --mask mask.png --target-mask goal.png -o out.png"));
  EXPECT_GT((redIn("out.png") & goal).area(), 0.8 * (redIn("out.png") | goal).area());
}

TEST_F(Verbs, AddStandsACutOutAtItsPixel) {
  cv::Mat4b cutout = cv::Mat4b::zeros(40, 40);
  cutout(cv::Rect(10, 5, 20, 30)) = cv::Vec4b(0, 0, 255, 255);
  Photo::fromSrgb(cutout).save(folder / "cutout.png", {});
  ASSERT_TRUE(succeeds("add photo.png --object cutout.png --at 50,120 -o out.png"));
  cv::Mat blue;
  cv::inRange(samplesIn("out.png"), cv::Scalar(0, 0, 30000), cv::Scalar(15000, 15000, 65535), blue);
  const cv::Rect added = cv::boundingRect(blue);
  EXPECT_NEAR(added.x + added.width / 2.0, 50, 4);
  EXPECT_NEAR(added.br().y, 120, 7);
}

TEST_F(Verbs, AnOrbitByNothingChangesNothing) {
  ASSERT_TRUE(succeeds("orbit photo.png --around 100,100 --yaw 0 -o out.png"));
  EXPECT_EQ(difference(samplesIn("out.png"), samplesIn("photo.png")), 0);
}

TEST_F(Verbs, AMoveByNothingChangesNothing) {
  const Outcome outcome = run("move photo.png --mask mask.png --by 0,0 -o out.png --region-out region.png");
  EXPECT_EQ(outcome.err, "restage: Rendered with the draft engine\n");
  EXPECT_EQ(difference(samplesIn("out.png"), samplesIn("photo.png")), 0);
  EXPECT_FALSE(cv::hasNonZero(samplesIn("region.png")));
}

TEST_F(Verbs, RemoveGivesTheSameFileEveryTime) {
  ASSERT_TRUE(succeeds("remove photo.png --mask mask.png -o a.png --seed 1"));
  ASSERT_TRUE(succeeds("remove photo.png --mask mask.png -o b.png --seed 2"));
  EXPECT_TRUE(redIn("a.png").empty());
  EXPECT_EQ(readFile(folder / "a.png"), readFile(folder / "b.png"));
}

TEST_F(Verbs, NamesAreTakenAsTyped) {
  std::filesystem::rename(folder / "photo.png", folder / "写真 [1,2]\n$(a).png");
  std::filesystem::rename(folder / "mask.png", folder / "[a,b]");
  const Outcome outcome = run("move \"写真 [1,2]\n$(a).png\" --mask [a,b] -o \"é %s[Q=1].PNG\"");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(redIn("é %s[Q=1].PNG"), block);
}

TEST_F(Verbs, AnOutputIsWrittenThroughItsLinkAndKeepsItsPermissions) {
  using std::filesystem::perms;
  writeFile({folder / "old.png", {1}});
  std::filesystem::permissions(folder / "old.png", perms::owner_read | perms::owner_write);
  std::filesystem::create_symlink("old.png", folder / "link.png");
  ASSERT_TRUE(succeeds("move photo.png --mask mask.png -o link.png"));
  EXPECT_EQ(redIn("old.png"), block);
  EXPECT_EQ(std::filesystem::status(folder / "old.png").permissions(),
            perms::owner_read | perms::owner_write);
}

TEST_F(Verbs, AnalyzePrintsABoxForEachMask) {
  const Outcome outcome = run("analyze --mask mask.png --mask mask.png photo.png --depth-out depth.tif");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json["camera"]["cx"], 100.0);
  EXPECT_LT(json["floor"]["normal"][1], 0);
  ASSERT_EQ(json["boxes"].size(), 2U);
  const auto centre = json["boxes"][0]["center"].get<std::array<double, 3>>();
  EXPECT_NEAR(100 + json["camera"]["fx"].get<double>() * centre[0] / centre[2], 125, 5);
  EXPECT_GT(json["boxes"][0]["axes"][0][0], 0.5);
  EXPECT_EQ(samplesIn("depth.tif").size(), size);
  EXPECT_EQ(samplesIn("depth.tif").type(), CV_32F);
}

TEST_F(Verbs, AClickSelectsAndRemovesTheObject) {
  environment = QProcessEnvironment::systemEnvironment();
  if (std::regex_search(run("models list").out, std::regex("(sam|dpt) +absent")))
    GTEST_SKIP() << "the models are not installed";
  ASSERT_TRUE(succeeds("select photo.png --point 125,100.5 --not 20,20 -o found.png"));
  EXPECT_LT(cv::countNonZero((samplesIn("found.png") > 127) != samplesIn("mask.png")), block.area() / 20);
  ASSERT_TRUE(succeeds("remove photo.png --point 125,100 -o out.png"));
  EXPECT_TRUE(redIn("out.png").empty());
}

TEST_F(Verbs, ModelsAreListedAndChecked) {
  EXPECT_THAT(run("models list").out, testing::ContainsRegex("sam +absent.*dpt +absent"));
  EXPECT_EQ(run("models verify").status, 0);
  EXPECT_EQ(run("models verify sam").status, 1);
  EXPECT_EQ(run("models delete sam").status, 0);
}

TEST_F(Verbs, HelpAndVersionGoToStandardOutput) {
  EXPECT_THAT(run("--version").out, testing::MatchesRegex("restage [0-9.]+\n"));
  EXPECT_THAT(run("--help").out, HasSubstr("analyze"));
  EXPECT_THAT(run("move --help").out, HasSubstr("--by DX,DY"));
}

}  // namespace
}  // namespace restage
