#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "inference/device.h"
#include "inference/dpt.h"
#include "inference/picture_encoder.h"
#include "inference/sam.h"
#include "tests/inference/relative_error.h"
#include "tests/support/models.h"

namespace restage::inference {
namespace {

std::filesystem::path folderOf(const std::string& model) {
  return ModelStore().get(modelNamed(model));
}

const nlohmann::json& references() {
  static const auto json =
      nlohmann::json::parse(std::ifstream(RESTAGE_SOURCE_DIR "/tests/inference/references.json"));
  return json;
}

bool inDisc(int x, int y, int centreX, int centreY, int radius) {
  return (x - centreX) * (x - centreX) + (y - centreY) * (y - centreY) < radius * radius;
}

/// The picture of tools/make_references.py.
std::vector<uint8_t> picture(int side) {
  const auto colour = [](int x, int y) -> std::array<int, 3> {
    const int chequer = (x / 64 + y / 32) % 2 * 40;
    if (inDisc(x, y, 400, 600, 170)) return {250 - (y - 430) / 3, 40 + x / 32, 30 + chequer / 8};
    if (x > 680 && x < 860 && y > 360 && y < 640) return {30, 140, 60};
    if (y > 480) return {150 + chequer, 110 + chequer, y / 8};
    return {90 + y / 8, 120 + x / 16, 200 - y / 8};
  };
  std::vector<uint8_t> rgb;
  for (int i = 0; i < side * side; ++i) {
    for (const int value : colour(i % side * 1024 / side, i / side * 1024 / side)) rgb.push_back(value);
  }
  return rgb;
}

std::vector<float> earlierMask() {
  std::vector<float> logits(256 * 256);
  for (int i = 0; i < std::ssize(logits); ++i) logits[i] = inDisc(i % 256, i / 256, 100, 150, 40) ? 8 : -8;
  return logits;
}

double errorOf(const std::vector<float>& values, const std::vector<double>& samples) {
  return relativeError(values, samples, references()["stride"]);
}

struct Tolerance {
  const char* name;
  Precision precision;
  double error;
};

class AgainstTransformers : public testing::TestWithParam<Tolerance> {
  void SetUp() override {
    if (GetParam().precision == Precision::int8 && usesGpu()) GTEST_SKIP() << describeDevice();
  }
};

TEST_P(AgainstTransformers, Dpt) {
  SKIP_WITHOUT_MODEL("dpt");
  const Dpt dpt(folderOf("dpt"), GetParam().precision);
  const double error = errorOf(dpt.disparity(picture(dpt.side())), references()["dpt"]);
  RecordProperty("error", testing::PrintToString(error));
  EXPECT_LT(error, GetParam().error);
}

TEST_P(AgainstTransformers, Sam) {
  SKIP_WITHOUT_MODEL("sam");
  const Sam sam(folderOf("sam"), GetParam().precision);
  const auto encoding = sam.encode(picture(sam.side()));
  double worst = 0;
  for (const auto& reference : references()["sam"]) {
    std::vector<Sam::Point> points;
    for (const auto& point : reference["points"]) points.push_back({point[0], point[1], point[2]});
    const auto proposals =
        sam.propose(*encoding, points, reference["earlier"] ? earlierMask() : std::vector<float>());
    ASSERT_EQ(proposals.size(), reference["logits"].size());
    for (size_t i = 0; i < proposals.size(); ++i) {
      worst = std::max(worst, errorOf(proposals[i].logits, reference["logits"][i]));
      EXPECT_NEAR(proposals[i].quality, reference["qualities"][i], GetParam().error);
    }
  }
  RecordProperty("error", testing::PrintToString(worst));
  EXPECT_LT(worst, GetParam().error);
}

TEST(Networks, DinoStaysCloseInInt8) {
  SKIP_WITHOUT_MODEL("dino");
  if (usesGpu()) GTEST_SKIP() << describeDevice();
  const auto featuresIn = [](Precision precision) {
    return PictureEncoder(folderOf("dino"), precision).features(picture(224), 224, 224);
  };
  const std::vector<float> exact = featuresIn(Precision::fp32);
  const double error = relativeError(featuresIn(Precision::int8), {exact.begin(), exact.end()}, 1);
  RecordProperty("error", testing::PrintToString(error));
  EXPECT_LT(error, 0.15);
}

INSTANTIATE_TEST_SUITE_P(Networks, AgainstTransformers,
                         testing::Values(Tolerance{"fp32", Precision::fp32, 0.001},
                                         Tolerance{"automatic", Precision::automatic, 0.15},
                                         Tolerance{"int8", Precision::int8, 0.15}),
                         [](const auto& instance) { return instance.param.name; });

TEST(Networks, StopWhenThePulseThrows) {
  SKIP_WITHOUT_MODEL("dpt");
  SKIP_WITHOUT_MODEL("sam");
  const Pulse cancel = [](double fraction) {
    EXPECT_LT(fraction, 0.1);
    throw Cancelled();
  };
  EXPECT_THROW(Dpt(folderOf("dpt")).disparity(picture(384), cancel), Cancelled);
  EXPECT_THROW(Sam(folderOf("sam")).encode(picture(1024), cancel), Cancelled);
}

TEST(Networks, RefuseAnotherSizeOfPictureAndEachOthersCheckpoints) {
  SKIP_WITHOUT_MODEL("sam");
  EXPECT_THROW(Sam(folderOf("sam")).encode(picture(64)), std::invalid_argument);
  EXPECT_THROW(Dpt{folderOf("sam")}, CheckpointError);
}

}  // namespace
}  // namespace restage::inference
