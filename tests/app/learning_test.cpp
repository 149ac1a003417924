#include <QStandardPaths>
#include <fstream>

#include "geometry/json.h"
#include "tests/app/program.h"
#include "tests/support/engines.h"

namespace restage {
namespace {

using testing::HasSubstr;

/// With three pairs in Thinking in Boxes' layout under boxes/, which need no model to train on.
class Learning : public Program {
 protected:
  Learning() {
    for (int shade = 0; const char* pair : {"a", "b", "c"}) {
      makeFolder(folder / "boxes" / pair);
      for (const char* name : {"rgb_0.png", "rgb_1.png", "bbox_0.png", "bbox_1.png"})
        Photo::fromSrgb(cv::Mat(noise({32, 32}, CV_8UC3) / 4 + cv::Scalar::all(shade += 15)))
            .save(folder / "boxes" / pair / name, {});
    }
  }

  std::string train(const std::string& rest) const {
    return std::format(
        R"(train --weights "{}" --conditioning layout --data boxes --optimiser adamw --lr 0.01 --precision fp32 {})",
        test::smallCheckpoint("klein").string(), rest);
  }

  Json jsonIn(const std::string& name) const { return parseJson(readFile(folder / name), name); }
  static Json jsonOf(const Outcome& outcome) { return Json::parse(outcome.out); }
};

TEST_F(Learning, ARunThatIsKilledAndResumedEndsAsOneThatWasNotAndItsAdapterLoads) {
  const std::string steps = " --batch 1 --steps 2 --save-every 1 --cache lessons";
  ASSERT_EQ(run(train("-o whole.safetensors" + steps)).status, 0);
  start(train("-o cut.safetensors" + steps));
  while (!std::filesystem::exists(folder / "cut.work/state.safetensors") && !process.waitForFinished(5)) {
  }
  process.kill();
  finish();
  ASSERT_EQ(run(train("-o cut.safetensors" + steps)).status, 0);
  EXPECT_TRUE(readFile(folder / "cut.safetensors") == readFile(folder / "whole.safetensors"));
  EXPECT_TRUE(readFile(folder / "cut.work/loss.csv") == readFile(folder / "whole.work/loss.csv"));
  EXPECT_FALSE(samplesIn("cut.work/sample-000002.png").empty());
  EXPECT_THAT(run(train("-o cut.safetensors --seed 5" + steps)).err, HasSubstr("other settings"));

  const Outcome scored = run(
      std::format(R"(evaluate --data boxes/a --weights "{}" --lora cut.safetensors --steps 1 --pixels-only)",
                  test::smallCheckpoint("klein").string()));
  ASSERT_EQ(scored.status, 0) << scored.err;
  EXPECT_TRUE(jsonOf(scored)["cases"]["a"]["psnr"].is_number());
}

TEST_F(Learning, TwoProcessesGiveTheWeightsOfOneWithTwiceTheBatch) {
  environment.insert("OMP_NUM_THREADS", "1");
  ASSERT_EQ(run(train("-o one.safetensors --steps 1 --batch 2 --cache lessons")).status, 0);
  launcher = {RESTAGE_MPIRUN, "-n", "2"};
  const Outcome outcome = run(train("-o two.safetensors --steps 1 --batch 1 --cache lessons"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(readFile(folder / "two.safetensors") == readFile(folder / "one.safetensors"));
}

TEST_F(Learning, NamesBrokenPairsAndStopsAtALossThatIsNoNumber) {
  for (const char* pair : {"b", "c"}) std::filesystem::resize_file(folder / "boxes" / pair / "rgb_1.png", 60);
  std::string arguments = train("-o out.safetensors --steps 9 --batch 1");
  const Outcome outcome = run(arguments.replace(arguments.find("0.01"), 4, "1e30"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("Skipped \"boxes/b\""), HasSubstr("2 skipped"), HasSubstr("NaN")));
  EXPECT_FALSE(std::filesystem::exists(folder / "out.safetensors"));
}

TEST_F(Learning, RefusesWhatIsMissingInOneLine) {
  makeFolder(folder / "empty");
  expectRefusal("train --engine builtin --data empty --steps 1 -o out.safetensors", "no pairs");
  expectRefusal("train --engine builtin --data boxes --steps 1 -o photo.png", ".safetensors");
  expectRefusal("evaluate --data empty", "no pairs");
  expectRefusal("dataset --pairs 1 --blender ./absent -o pairs", "Blender");
  expectRefusal("dataset --pairs 1 --meshes empty -o pairs", "no glTF");
}

TEST_F(Learning, ScoresGivenPicturesWorstFirstAndKeepsNamesAsText) {
  std::filesystem::rename(folder / "boxes/c", folder / "boxes/<i>");
  std::filesystem::remove(folder / "boxes/<i>/rgb_1.png");
  makeFolder(folder / "given");
  for (const auto& [name, from] :
       {std::pair("a", "a/rgb_1.png"), {"b", "b/rgb_0.png"}, {"<i>", "a/rgb_0.png"}})
    std::filesystem::copy(folder / "boxes" / from, folder / "given" / (name + std::string(".png")));
  const Outcome outcome = run("evaluate --data boxes --given given --report page.html");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json scores = jsonOf(outcome);
  EXPECT_EQ(scores["cases"]["a"]["ssim"], 1.0);
  EXPECT_TRUE(scores["cases"]["<i>"]["psnr"].is_null());
  EXPECT_TRUE(scores["mean"]["dino_target"].is_null());
  EXPECT_TRUE(scores["measures"]["dino_target"].contains("missing"));
  EXPECT_THAT((std::stringstream() << std::ifstream(folder / "page.html").rdbuf()).str(),
              testing::ContainsRegex("<h2>b<.*<h2>a<.*<h2>&lt;i&gt;<"));
}

TEST_F(Learning, RendersPairsThatMatchTheirMasksAndSharesThemAmongTasks) {
  if (QStandardPaths::findExecutable("blender").isEmpty()) GTEST_SKIP() << "Blender is not on PATH";
  const std::string dataset =
      "dataset --pairs 2 --seed 3 --size 96,64 --samples 4 --kinds remove --recipe primitives ";
  ASSERT_EQ(run(dataset + "--task 1 --tasks 2 -o pairs").status, 0);
  EXPECT_FALSE(std::filesystem::exists(folder / "pairs/3-000000"));
  EXPECT_THAT(run(dataset + "-o pairs").err, HasSubstr("1 pairs written, 1 there already"));
  EXPECT_THAT(run(dataset + "--edits 2 -o pairs").err, HasSubstr("other settings"));
  for (const std::string pair : {"pairs/3-000000/", "pairs/3-000001/"}) {
    cv::Mat change;
    cv::absdiff(samplesIn(pair + "source.jpg"), samplesIn(pair + "target.jpg"), change);
    const cv::Mat1b mask = samplesIn(pair + "mask.png");
    EXPECT_GT(cv::sum(cv::mean(change, mask))[0], 10 * cv::sum(cv::mean(change, ~mask))[0]);
    const Json description = jsonIn(pair + "case.json");
    const double depth =
        samplesIn(pair + "depth.png").at<uint16_t>(cv::Point(pointFrom(description["click"]))) / 1000.0;
    EXPECT_NEAR(depth, boxFrom(description["box"]).center.z(), boxFrom(description["box"]).size.norm() / 2);
  }
}

}  // namespace
}  // namespace restage
