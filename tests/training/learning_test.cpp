#include <ATen/TensorOperators.h>
#include <gmock/gmock.h>

#include "core/files.h"
#include "inference/layers/inferring.h"
#include "pipeline/text/tokenizers.h"
#include "tests/support/engines.h"
#include "tests/support/temp_folder.h"
#include "training/loop/parts/lora_learner.h"
#include "training/loop/parts/optimiser.h"

namespace restage::training {
namespace {

std::filesystem::path referenceFile(const std::string& name) {
  return RESTAGE_SOURCE_DIR "/tests/training/references/" + name + ".safetensors";
}

double errorOf(const at::Tensor& ours, const at::Tensor& theirs) {
  return ((ours - theirs).norm() / theirs.norm()).item<double>();
}

class EachBackbone : public testing::TestWithParam<std::string> {
 protected:
  Regimen regimen{
      .backbone = {{.folder = test::smallCheckpoint(GetParam()), .precision = inference::Precision::fp32}}};
};

TEST_P(EachBackbone, GivesTheLossAndGradientsOfPeftWithAndWithoutCheckpointing) {
  const inference::AllThreads threads;
  regimen.start = referenceFile(GetParam() + "-lora");
  for (const bool checkpointing : {true, false}) {
    regimen.checkpointing = checkpointing;
    LoraLearner learner(regimen, openTokenizer);
    const Lesson lesson(referenceFile(GetParam() + "-step"), regimen);
    EXPECT_NEAR(learner.flowLoss(lesson, 0.6F, lesson.tensors.at("noise"), [](double) {}) /
                    lesson.tensors.at("loss").item<double>(),
                1, 1e-5);
    double worst = 0;
    for (const auto& [name, parameter] : learner.parameters) {
      const bool reached = lesson.tensors.contains(name) && lesson.tensors.at(name).any().item<bool>();
      ASSERT_EQ(parameter.grad().defined() && parameter.grad().any().item<bool>(), reached) << name;
      if (reached) worst = std::max(worst, errorOf(parameter.grad(), lesson.tensors.at(name)));
    }
    RecordProperty("worst", testing::PrintToString(worst));
    EXPECT_GT(worst, 0);
    EXPECT_LT(worst, 1e-3);
  }
}

// A small backbone is narrower than its latents, and so could not pass fresh noise through.
TEST_P(EachBackbone, OverfitsOnePairAtOneNoise) {
  const inference::AllThreads threads;
  regimen.layers = {"to_q", "to_k", "to_v", "net.2", "linear_out", "proj_out"};
  LoraLearner learner(regimen, openTokenizer);
  const Lesson lesson(referenceFile(GetParam() + "-step"), regimen);
  std::map<std::string, Memory> memories;
  std::vector<double> losses;
  while (losses.size() < 60) {
    losses.push_back(learner.flowLoss(lesson, 0.6F, lesson.tensors.at("noise"), [](double) {}));
    for (auto& [name, parameter] : learner.parameters) {
      if (parameter.grad().defined())
        optimise(Method::adamW, parameter.detach(), std::exchange(parameter.mutable_grad(), {}), 0.02, 0,
                 memories[name]);
    }
  }
  EXPECT_LT(losses.back(), 0.05 * losses.front());
}

INSTANTIATE_TEST_SUITE_P(Lora, EachBackbone, testing::Values("qwen", "kontext", "klein"));

TEST(BuiltIn, LearnsToDeepenAWeakShadowAndItsWeightsRunInTheEngine) {
  using inference::Clue;
  constexpr int side = 16, samples = side * side;
  inference::LightRequest request{side, side, std::vector<float>(samples * Clue::count)};
  LightTruth truth{inference::Relighting(samples * 6), std::vector<float>(samples * 6, 0.05F)};
  for (int i = 0; i < samples * 3; ++i) {
    const int sample = i / 3, colour = i % 3;
    request.clues[sample * Clue::count + Clue::draft + colour] = 0.5F;
    request.clues[sample * Clue::count + Clue::thrown + colour] = truth.ratios[sample * 6 + colour] =
        sample < samples / 2 ? -0.1F : 0;
  }
  const TempFolder folder;
  writeFile({folder / "lesson", Trainer::lessonOf(request, truth)});
  Milestone last;
  Trainer({.rate = 2e-3, .batch = 2, .steps = 60}, {})
      .run({.synthetic = {folder / "lesson"}}, folder / "state", Team(),
           {[](int) {}, [&](const Milestone& milestone) { last = milestone; }});
  const inference::Relighting ratios =
      inference::Relighter(last.weights, "weights").run(request, [](double) {});
  EXPECT_NEAR(ratios[3 * side * 6], -0.1, 0.02);
  EXPECT_NEAR(ratios[13 * side * 6], 0, 0.02);
}

TEST(Optimisers, FollowTheirReferencesForFiftySteps) {
  const auto reference = inference::mapSafetensors(referenceFile("optimisers")).tensors;
  for (const auto& [name, method, rate] :
       {std::tuple("adamw", Method::adamW, 0.05), {"prodigy", Method::prodigy, 1.0}}) {
    const at::Tensor start = reference.at("start") * 0.01, values = start.clone();
    Memory memory;
    for (int step = 0; step < 50; ++step) {
      optimise(method, values, (values - reference.at("goals")[step]).tanh(), rate, 0.01, memory);
      EXPECT_LT(errorOf(values, reference.at(name)[step]), 1e-3) << name << ' ' << step;
    }
    EXPECT_LT(errorOf(values - start, reference.at(name)[49] - start), 1e-3) << name;
  }
}

}  // namespace
}  // namespace restage::training
