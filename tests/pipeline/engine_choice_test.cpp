#include <gmock/gmock.h>

#include <fstream>

#include "pipeline/engine.h"
#include "pipeline/models/cached_file.h"
#include "tests/support/engines.h"
#include "tests/support/temp_folder.h"

namespace restage {
namespace {

namespace fs = std::filesystem;
using enum Demand;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class EngineChoice : public ::testing::Test {
 protected:
  /// With files of the right sizes that take no room.
  void install(const std::string& name) const {
    for (const Model& model : withAdapter(modelNamed(name))) {
      for (const ModelFile& file : model.files) {
        const fs::path path = snapshotOf(hub, model) / file.name;
        fs::create_directories(path.parent_path());
        std::ofstream(path).close();
        fs::resize_file(path, file.bytes);
      }
    }
  }

  std::string chosen(Demand demand, const EngineSettings& settings = {}) const {
    const Engine* engine = chooseEngine(settings, demand, store, [&] { return machine; });
    return engine ? engine->name : "draft";
  }

  void expectRefusal(const EngineSettings& settings, const std::string& cause) const {
    EXPECT_THAT([&] { chosen(sliding, settings); }, ThrowsMessage<Error>(HasSubstr(cause)));
  }

  TempFolder folder;
  Hub hub{.cache = folder.path(), .offline = true};
  ModelStore store{hub};
  Machine machine{.gpu = true, .memory = 32'000'000'000};
};

TEST_F(EngineChoice, GoesByTheEditTheInstalledEnginesAndTheMachine) {
  EXPECT_EQ(chosen(sliding), "builtin");
  EXPECT_EQ(chosen(orbiting), "draft");
  for (const char* name : {"klein", "qwen", "kontext"}) install(name);
  store.accept(modelNamed("kontext"));
  EXPECT_EQ(chosen(removing), "qwen");
  EXPECT_EQ(chosen(sliding), "qwen");
  EXPECT_EQ(chosen(turning), "kontext");
  machine.gpu = false;
  EXPECT_EQ(chosen(sliding), "klein");
  EXPECT_EQ(chosen(sliding, {.engine = "qwen"}), "qwen");
  machine.memory = 2'000'000'000;
  EXPECT_EQ(chosen(orbiting), "draft");
}

TEST_F(EngineChoice, NeverTakesAnEngineWhoseTermsAreUnaccepted) {
  install("kontext");
  EXPECT_EQ(chosen(orbiting), "draft");
  expectRefusal({.engine = "kontext"}, "--accept-terms");
}

TEST_F(EngineChoice, FollowsTheWeightsAndNamesWhatDoesNotFit) {
  EXPECT_EQ(chosen(sliding, {.weights = test::smallCheckpoint("kontext")}), "kontext");
  expectRefusal({.engine = "qwen", .weights = test::smallCheckpoint("klein")}, "are for klein, not qwen");
  expectRefusal({.weights = folder.path()}, "config.json");
  expectRefusal({.engine = "qwen"}, "models get qwen");
  expectRefusal({.engine = "fancy"}, "auto, draft, qwen");
  expectRefusal({.prompt = "Hello"}, "no prompt");
  expectRefusal({.prompt = std::string(longestPrompt + 1, 'a')}, "longer");
}

TEST(EngineChoiceByWeights, NamesTheEngineThatHasNoPrompt) {
  EXPECT_THAT(
      [] {
        chooseEngine({.weights = RESTAGE_SOURCE_DIR "/resources/builtin.safetensors", .prompt = "a"},
                     Demand::sliding);
      },
      ::testing::ThrowsMessage<Error>(::testing::StrEq("The builtin engine has no prompt")));
}

}  // namespace
}  // namespace restage
