#include "inference/moge.h"

#include <ATen/ops/arange.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "inference/weights/pickle.h"
#include "tests/inference/relative_error.h"
#include "tests/support/temp_folder.h"

namespace restage::inference {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::filesystem::path randomWeights = RESTAGE_SOURCE_DIR "/tests/inference/moge";

/// The picture of tools/make_moge_reference.py.
std::vector<uint8_t> picture(int width, int height) {
  std::vector<uint8_t> rgb;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (const int value : {x * 2, (x / 9 + y / 7) % 2 * 200, x * y}) rgb.push_back(value);
    }
  }
  return rgb;
}

TEST(Moge, MatchesItsAuthorsCodeOnRandomWeights) {
  const auto reference = nlohmann::json::parse(std::ifstream(randomWeights / "reference.json"));
  const int width = reference["width"], height = reference["height"];
  for (const auto& [precision, tolerance] :
       {std::pair(Precision::fp32, 1e-4), {Precision::automatic, 0.05}}) {
    const Moge::Points points =
        Moge(randomWeights, precision).points(picture(width, height), width, height, reference["tokens"]);
    const double error = std::max(relativeError(points.xyz, reference["xyz"], reference["stride"]),
                                  relativeError(points.valid, reference["valid"], reference["stride"]));
    RecordProperty(precision == Precision::fp32 ? "fp32" : "automatic", testing::PrintToString(error));
    EXPECT_LT(error, tolerance);
    EXPECT_NEAR(points.scale, reference["scale"], tolerance);
  }
}

TEST(Moge, RunsWithFixedThreadTeamsAndRestoresTheSetting) {
  const auto get = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_dynamic"));
  const auto set = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "omp_set_dynamic"));
  if (!get || !set) GTEST_SKIP() << "this libtorch has no OpenMP";
  set(1);
  int dynamic = -1;
  Moge(randomWeights).points(picture(14, 14), 14, 14, 1, [&](double) { dynamic = get(); });
  EXPECT_EQ(dynamic, 0);
  EXPECT_EQ(get(), 1);
}

TEST(Moge, RefusesAMissingOrCutFileInOneLine) {
  const TempFolder folder;
  EXPECT_THROW(Moge{folder.path()}, CheckpointError);
  std::filesystem::copy(randomWeights / "model.pt", folder.path());
  for (const int size : {50'000, 10, 0}) {
    std::filesystem::resize_file(folder / "model.pt", size);
    EXPECT_THAT([&] { Moge{folder.path()}; },
                ThrowsMessage<CheckpointError>(AllOf(HasSubstr("model.pt"), Not(HasSubstr("\n")))));
  }
}

struct Unpickled {
  explicit Unpickled(const std::string& bytes) {
    unpickle(
        bytes, [](const std::string&, at::ScalarType type) { return at::arange(6, type); }, tensors, rest);
  }

  std::map<std::string, at::Tensor> tensors;
  nlohmann::json rest;
};

/// {"a": [1, -2, 0.5], "b": the same list, "w": a 2x2 view from `offset` of a storage of six}
std::string example(char offset) {
  return "\x80\x02}(X\1\0\0\0a]q\0(K\1J\xfe\xff\xff\xffG\x3f\xe0\0\0\0\0\0\0eX\1\0\0\0bh\0X\1\0\0\0w"
         "ctorch._utils\n_rebuild_tensor_v2\n((X\7\0\0\0storagectorch\nFloatStorage\nX\1\0\0\0kNK\6tQK"s +
         offset +
         "K\2K\2\x86K\1K\3\x86\x89"
         "ccollections\nOrderedDict\n)RtRu."s;
}

TEST(Pickle, ReadsSharedValuesAndStridedTensors) {
  const Unpickled read(example(1));
  EXPECT_EQ(read.rest["a"].dump(), "[1,-2,0.5]");
  EXPECT_EQ(read.rest["b"], read.rest["a"]);
  EXPECT_EQ(read.tensors.at("w")[0][1].item<float>(), 4);
  EXPECT_EQ(read.tensors.at("w")[1][0].item<float>(), 2);
}

TEST(Pickle, RefusesOtherNamesLoopsAndViewsPastTheirStorage) {
  EXPECT_THAT([] { Unpickled("cdatetime\ndate\n."); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("not allowed")));
  EXPECT_THAT([] { Unpickled("]q\0h\0a."s); }, ThrowsMessage<std::invalid_argument>(HasSubstr("too large")));
  EXPECT_THAT([] { Unpickled(example(2)); }, ThrowsMessage<std::invalid_argument>(HasSubstr("does not fit")));
}

TEST(Pickle, ReadsOrRefusesAnyDamagedCopy) {
  const std::string whole = example(1);
  for (size_t length = 0; length < whole.size(); ++length)
    EXPECT_THROW(Unpickled(whole.substr(0, length)), std::invalid_argument);
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = whole;
    damaged[random() % whole.size()] = whole[random() % whole.size()];
    try {
      EXPECT_LE(Unpickled(damaged).tensors.size(), 2);
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace restage::inference
