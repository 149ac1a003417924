#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "inference/device.h"
#include "inference/layers/inferring.h"
#include "inference/text/t5.h"
#include "pipeline/text/tokenizers.h"
#include "tests/inference/relative_error.h"
#include "tests/support/models.h"
#include "tests/support/temp_folder.h"

namespace restage::inference {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Kind = Tokenizer::Kind;

const fs::path checkpoints = RESTAGE_SOURCE_DIR "/tests/inference/engines";

/// From tools/diffusion/make_text_references.py.
const json& textReferences() {
  static const json parsed = json::parse(std::ifstream(checkpoints / "texts.json"));
  return parsed;
}

void expectIds(const Tokenizer& tokenizer, const std::string& name) {
  for (size_t i = 0; i < textReferences()["texts"].size(); ++i) {
    const std::string text = textReferences()["texts"][i];
    EXPECT_EQ(json(tokenizer.encode({.words = text})), textReferences()["ids"][name][i])
        << name << ": " << text;
  }
}

TEST(Tokenizers, GiveTheIdsOfTransformers) {
  for (const auto& [name, kind] : {std::pair("qwen/processor", Kind::qwen),
                                   {"kontext/tokenizer", Kind::clip},
                                   {"kontext/tokenizer_2", Kind::t5}})
    expectIds(*openTokenizer(checkpoints / name, kind), name);
}

TEST(Tokenizers, ReadTheOlderFilesToo) {
  const json saved = json::parse(std::ifstream(checkpoints / "kontext/tokenizer/tokenizer.json"));
  const TempFolder folder;
  std::ofstream(folder / "vocab.json") << saved["model"]["vocab"];
  std::ofstream merges(folder / "merges.txt");
  merges << "#version: 0.2\r\n";
  for (const json& pair : saved["model"]["merges"])
    merges << pair[0].get<std::string>() << ' ' << pair[1].get<std::string>() << "\r\n";
  merges.close();
  json config{{"pad_token", {{"content", "<|endoftext|>"}}}};
  for (const json& token : saved["added_tokens"]) config["added_tokens_decoder"][token["id"].dump()] = token;
  std::ofstream(folder / "tokenizer_config.json") << config;
  const auto tokenizer = openTokenizer(folder.path(), Kind::clip);
  expectIds(*tokenizer, "kontext/tokenizer");
  EXPECT_EQ(tokenizer->padding(), saved["model"]["vocab"]["<|endoftext|>"]);
  EXPECT_THROW(openTokenizer(folder.path(), Kind::t5), Error);
}

TEST(Tokenizers, TakeSpecialTokensInAPromptAsText) {
  for (const auto& [name, kind, special] : {std::tuple("qwen/processor", Kind::qwen, "<|image_pad|>"),
                                            {"kontext/tokenizer", Kind::clip, "<|endoftext|>"},
                                            {"kontext/tokenizer_2", Kind::t5, "</s>"}}) {
    const auto tokenizer = openTokenizer(checkpoints / name, kind);
    const std::vector<int64_t> ids = tokenizer->encode({special, special, special});
    EXPECT_EQ(std::ranges::count(ids, tokenizer->special(special)), 2) << name;
    EXPECT_GT(ids.size(), 3) << name;
  }
}

class TrainedT5 : public testing::Test {
 protected:
  void SetUp() override {
    test::needApplication();
    Model model{
        .name = "t5-small", .purpose = "text", .repository = "google-t5/t5-small", .revision = "main"};
    for (const char* name : {"config.json", "model.safetensors", "tokenizer.json"})
      model.files.push_back({.name = name, .bytes = 1, .pinned = false});
    try {
      folder = ModelStore().get(model);
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }

  double errorIn(Precision precision) const {
    const Inferring inferring;
    const json& reference = textReferences()["t5"];
    const T5 t5(Config(folder), Weights(folder, precision));
    const double error = relativeError(valuesOf(t5(reference["ids"], [](double) {})), reference["samples"],
                                       reference["stride"]);
    RecordProperty("error", testing::PrintToString(error));
    return error;
  }

  fs::path folder;
};

TEST_F(TrainedT5, TokenizesAwkwardTextAsTransformersDoes) {
  const TempFolder own;
  fs::copy(folder / "tokenizer.json", own.path());
  std::ofstream(own / "tokenizer_config.json") << json{{"pad_token", "<pad>"}};
  expectIds(*openTokenizer(own.path(), Kind::t5), "google-t5/t5-small");
}

TEST_F(TrainedT5, MatchesTransformersInFp32) {
  EXPECT_LT(errorIn(Precision::fp32), 1e-4);
}

TEST_F(TrainedT5, StaysCloseInInt8) {
  if (usesGpu()) GTEST_SKIP() << describeDevice();
  EXPECT_LT(errorIn(Precision::int8), 0.05);
}

}  // namespace
}  // namespace restage::inference
