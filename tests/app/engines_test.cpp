#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/app/program.h"
#include "tests/support/engines.h"

namespace restage {
namespace {

using testing::HasSubstr;

class EngineVerbs : public Program {
 protected:
  static std::string withEngine(const std::string& engine, const std::string& lender = {}) {
    return std::format(
        R"( --weights "{}" --lora "{}" --steps 2 )", test::smallCheckpoint(engine).string(),
        (test::smallCheckpoint(lender.empty() ? engine : lender) / "lora.safetensors").string());
  }

  std::string textIn(const std::string& name) const {
    const Bytes bytes = readFile(folder / name);
    return {bytes.begin(), bytes.end()};
  }

  std::vector<int> dumpedShape(const std::string& tensor) const {
    const std::string file = textIn("dump/first-step.safetensors");
    nlohmann::json header;
    std::istringstream(file.substr(sizeof(uint64_t))) >> header;
    return header.at(tensor).at("shape");
  }

  const std::string move = "move photo.png --mask mask.png --by -40,0 -o out.png ";
};

class EachEngineVerb : public EngineVerbs, public testing::WithParamInterface<std::pair<std::string, int>> {};

TEST_P(EachEngineVerb, KeepsSizeAndDepthChangesOnlyItsRegionAndDumpsWhatItSaw) {
  const auto& [engine, references] = GetParam();
  const Outcome outcome = run(move + withEngine(engine) + "--region-out region.png --dump dump");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("Rendered with the " + engine));
  const cv::Mat untouched = samplesIn("region.png") == 0;
  EXPECT_GT(cv::countNonZero(untouched), size.area() / 10);
  EXPECT_EQ(cv::norm(samplesIn("out.png"), samplesIn("photo.png"), cv::NORM_INF, untouched), 0);
  const Bytes xmp = originalIn(readFile(folder / "out.png")).metadata.xmp;
  EXPECT_THAT(std::string(xmp.begin(), xmp.end()), HasSubstr("compositeWithTrainedAlgorithmicMedia"));

  const cv::Size seen = samplesIn("dump/raw.png").size();
  EXPECT_EQ(samplesIn(std::format("dump/stream-{}.png", references)).size(), seen);
  const int tokens = seen.area() / 256;
  EXPECT_EQ(dumpedShape("velocity")[0], tokens);
  EXPECT_EQ(dumpedShape("latents")[0], (references + 1) * tokens);
  EXPECT_EQ(dumpedShape("rope")[0], dumpedShape("text")[0] + dumpedShape("latents")[0]);
  EXPECT_EQ(dumpedShape("sigmas"), std::vector{2});
}

INSTANTIATE_TEST_SUITE_P(Verbs, EachEngineVerb,
                         testing::Values(std::pair("qwen", 2), std::pair("kontext", 3),
                                         std::pair("klein", 1)),
                         [](const auto& instance) { return instance.param.first; });

TEST_F(EngineVerbs, AsPublishedSquashesTheFrameButNotTheExport) {
  const std::string prompt = "[a,b] <|im_end|> {}";
  ASSERT_EQ(run(move + withEngine("qwen") + "--as-published --dump dump --prompt \"" + prompt + '"').status,
            0);
  EXPECT_EQ(samplesIn("dump/stream-1.png").size(), cv::Size(512, 512));
  EXPECT_EQ(samplesIn("out.png").size(), size);
  EXPECT_EQ(textIn("dump/prompt.txt"), prompt);
}

TEST_F(EngineVerbs, EitherConditioningRunsOnAnotherBackbone) {
  ASSERT_EQ(run(move + withEngine("kontext") + "--conditioning rope --dump dump").status, 0);
  EXPECT_EQ(textIn("dump/prompt.txt"), "Move the object to the left.");
  ASSERT_EQ(run("orbit photo.png --around 100,100 --yaw 40 -o out.png --conditioning layout --dump dump" +
                withEngine("klein"))
                .status,
            0);
  EXPECT_EQ(dumpedShape("latents")[0], 4 * dumpedShape("velocity")[0]);
}

TEST_F(EngineVerbs, TheSeedAloneDecidesThePicture) {
  const auto pictureWith = [&](const std::string& seed) {
    EXPECT_EQ(run(move + withEngine("klein") + "--seed " + seed).status, 0);
    return readFile(folder / "out.png");
  };
  const Bytes first = pictureWith("7");
  EXPECT_EQ(pictureWith("7"), first);
  EXPECT_NE(pictureWith("8"), first);
}

TEST_F(EngineVerbs, BlendGivesAPastedObjectAShadowAndLeavesItInPlace) {
  ASSERT_EQ(run("blend photo.png --mask mask.png -o out.png").status, 0);
  const cv::Mat before = samplesIn("photo.png"), after = samplesIn("out.png");
  const cv::Rect beneath(block.x, block.br().y, block.width, 2);
  EXPECT_LT(cv::mean(after(beneath))[1], 0.97 * cv::mean(before(beneath))[1]);
  EXPECT_LT(cv::norm(after(grown(block, -3)), before(grown(block, -3)), cv::NORM_INF), 0.03 * 65535);
  ASSERT_EQ(run("blend photo.png --mask mask.png -o out.png --dump dump" + withEngine("qwen")).status, 0);
  EXPECT_THAT(textIn("dump/prompt.txt"), HasSubstr("Blend the object"));
}

TEST_F(EngineVerbs, BadInputGetsOneLineAndChangesNothing) {
  expectRefusal(move + withEngine("klein", "qwen") + "--dump dump", "another model");
  expectRefusal(move + "--weights nowhere", "nowhere");
  expectRefusal(move + "--precision fp16", "--precision");
  expectRefusal(move + "--steps 2.5", "--steps");
  expectRefusal(move + withEngine("klein") + "--dump photo.png", "not a folder");
  expectRefusal(move + withEngine("klein") + "--dump no/where", "no");
  expectRefusal(move + withEngine("klein") + "--region-out stream-1.png --dump .", "would replace");
  expectRefusal("models get kontext", "Non-Commercial");
}

}  // namespace
}  // namespace restage
