#include <ATen/ops/allclose.h>
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "inference/diffusion/preview.h"
#include "inference/diffusion/sampler.h"
#include "inference/layers/inferring.h"
#include "inference/weights/safetensors.h"
#include "pipeline/text/tokenizers.h"
#include "tests/support/engines.h"
#include "tests/support/temp_folder.h"

namespace restage::inference {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::smallCheckpoint;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Pulse quiet = [](double) {};

Checkpoint checkpointOf(const std::string& engine, Precision precision = Precision::fp32) {
  return {smallCheckpoint(engine), smallCheckpoint(engine) / "lora.safetensors", precision};
}

/// What tools/diffusion/make_checkpoints.py ran, and what it got.
struct Reference {
  explicit Reference(const std::string& engine) {
    Safetensors file = mapSafetensors(smallCheckpoint(engine) / "reference.safetensors");
    tensors = file.tensors;
    const json asked = json::parse(file.metadata["request"]);
    request = {.prompt = asked["prompt"],
               .steps = asked["steps"],
               .guidance = asked["guidance"],
               .seed = asked["seed"]};
    for (const at::Tensor& picture : tensors["pictures"].unbind())
      request.references.push_back(pictureOf(picture / 127.5 - 1));
    request.rope = {.depth = valuesOf(tensors["depth"]), .warpSteps = asked["warpSteps"]};
    const int columns = request.references[0].width / 16;
    for (const json& moved : asked["warp"]) {
      const auto [row, column] = std::div(moved[2].get<int>(), columns);
      request.rope.warp.push_back({moved[0], moved[1], static_cast<float>(row), static_cast<float>(column)});
    }
  }

  /// The largest difference, as a share of the largest value.
  double errorOf(const at::Tensor& ours, const std::string& name) const {
    const at::Tensor& theirs = tensors.at(name);
    EXPECT_EQ(ours.sizes(), theirs.sizes()) << name;
    const auto error = ((ours.cpu() - theirs).abs().max() / theirs.abs().max()).item<double>();
    testing::Test::RecordProperty(name, testing::PrintToString(error));
    return error;
  }

  Request request;
  std::map<std::string, at::Tensor> tensors;
};

class EachEngine : public testing::TestWithParam<std::string> {};

TEST_P(EachEngine, MatchesDiffusersAtEveryStage) {
  constexpr double tolerance = 0.002;
  const Inferring inferring;
  const Reference reference(GetParam());
  const Request& request = reference.request;
  const std::unique_ptr<Backbone> backbone = loadBackbone(checkpointOf(GetParam()), openTokenizer);
  std::vector<std::string> prompts{request.prompt};
  if (GetParam() == "qwen") prompts.emplace_back();
  const std::vector<Text> texts = backbone->read(prompts, request.references, quiet);
  EXPECT_LT(reference.errorOf(texts[0].tokens, "text"), tolerance);

  std::vector<at::Tensor> latents(request.references.size());
  for (size_t i = 0; i < latents.size(); ++i)
    latents[i] = backbone->autoencoder.encode(request.references[i], quiet);
  int steps = 0;
  const at::Tensor target = sample(*backbone, request, texts, latents, quiet, [&](const Step& step) {
    EXPECT_LT(reference.errorOf(step.velocity, "velocity." + std::to_string(steps++)), tolerance);
    if (step.index > 0) return;
    EXPECT_LT(reference.errorOf(step.latents, "latents"), tolerance);
    EXPECT_LT(reference.errorOf(step.rope, "rope"), tolerance);
    EXPECT_LT(reference.errorOf(step.sigmas, "sigmas"), 1e-6);
  });
  EXPECT_EQ(steps, request.steps);
  EXPECT_LT(reference.errorOf(backbone->autoencoder.decode(target, quiet).clamp(-1, 1), "picture"),
            tolerance);
}

TEST_P(EachEngine, GivesAboutTheSamePictureInBf16) {
  const Reference reference(GetParam());
  const Picture picture =
      Diffusion(checkpointOf(GetParam(), Precision::bf16), openTokenizer).run(reference.request).picture;
  EXPECT_LT((mapOf(picture, at::kCPU) - reference.tensors.at("picture")).abs().mean().item<double>(), 0.05);
}

TEST_P(EachEngine, AFastRunDoesLessAndDrawsAboutTheSame) {
  Diffusion diffusion(checkpointOf(GetParam()), openTokenizer);
  Request request = Reference(GetParam()).request;
  request.edited.resize(request.references[0].rgb.size() / 3 / 256);
  std::fill_n(request.edited.begin(), request.edited.size() / 2, 1);
  for (const int steps : {1, 4, 28}) {
    int blocks = 0;
    const Watcher watcher{
        [&](Watcher::Phase phase, double) { blocks += phase == Watcher::Phase::denoising ? 1 : 0; }};
    request.steps = steps;
    request.fast = false;
    const at::Tensor full = mapOf(diffusion.run(request, watcher).picture, at::kCPU);
    const int all = std::exchange(blocks, 0);
    request.fast = true;
    const auto error = (mapOf(diffusion.run(request, watcher).picture, at::kCPU) - full)
                           .square()
                           .mean()
                           .sqrt()
                           .item<double>() /
                       2;
    RecordProperty("rms" + std::to_string(steps), testing::PrintToString(error));
    EXPECT_EQ(error == 0, steps == 1);
    EXPECT_LT(error, 0.05);
    EXPECT_EQ(blocks < 0.8 * all, steps == 28);
  }
}

TEST_P(EachEngine, AShortFastRunWithoutGuidanceHasLightningsLevelsOnQwenAlone) {
  const Inferring inferring;
  Request request = Reference(GetParam()).request;
  request.steps = 4;
  request.guidance = 1;
  const std::unique_ptr<Backbone> backbone = loadBackbone(checkpointOf(GetParam()), openTokenizer);
  const std::vector<Text> texts = backbone->read({request.prompt}, request.references, quiet);
  const std::vector latents(request.references.size(),
                            backbone->autoencoder.encode(request.references[0], quiet));
  for (const bool fast : {false, true}) {
    request.fast = fast;
    std::vector<float> levels;
    sample(*backbone, request, texts, latents, quiet,
           [&](const Step& step) { levels = valuesOf(step.sigmas); });
    EXPECT_EQ(levels == (std::vector{1.F, 0.9F, 0.75F, 0.5F}), fast && GetParam() == "qwen");
  }
}

TEST_P(EachEngine, PreviewsEachStepAndEncodesNothingTwice) {
  const Request request = Reference(GetParam()).request;
  Diffusion diffusion(checkpointOf(GetParam()), openTokenizer);
  const Picture first = diffusion.run(request).picture;
  int previews = 0;
  const Watcher watcher{
      [](Watcher::Phase phase, double) { EXPECT_GE(phase, Watcher::Phase::denoising); },
      [&](const Picture& preview) { previews += preview.width == first.width / 8 ? 1 : 0; }};
  EXPECT_EQ(diffusion.run(request, watcher).picture, first);
  EXPECT_EQ(previews, request.steps);
}

TEST_P(EachEngine, StopsAtAnyPulseAndRunsAgain) {
  const Request request = Reference(GetParam()).request;
  const Picture whole = Diffusion(checkpointOf(GetParam()), openTokenizer).run(request).picture;
  Diffusion diffusion(checkpointOf(GetParam()), openTokenizer);
  using enum Watcher::Phase;
  for (const Watcher::Phase last : {reading, encoding, denoising, decoding}) {
    const auto cancel = [&](Watcher::Phase phase, double fraction) {
      if (phase == last && fraction > 0.3) throw Cancelled();
    };
    EXPECT_THROW(diffusion.run(request, {cancel}), Cancelled);
  }
  EXPECT_EQ(diffusion.run(request).picture, whole);
}

/// A file with the tensors of `rows` in bf16, all in a hole that takes no room on the disk.
void writeHollow(const fs::path& path, const json& rows) {
  json header;
  int64_t end = 0;
  for (const json& row : rows) {
    for (const int number : row[2]) {
      std::string name = row[0];
      if (const size_t mark = name.find('#'); mark != std::string::npos)
        name.replace(mark, 1, std::to_string(number));
      const int64_t begin =
          std::exchange(end, end + 2 * c10::multiply_integers(row[1].get<std::vector<int64_t>>()));
      header[name] = {{"dtype", "BF16"}, {"shape", row[1]}, {"data_offsets", {begin, end}}};
    }
  }
  std::string text = header.dump();
  text.resize(text.size() / 8 * 8 + 8, ' ');
  const uint64_t length = text.size();
  std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(&length), sizeof length) << text;
  fs::resize_file(path, sizeof length + length + end);
}

/// A copy of a small checkpoint, to be spoilt.
struct Copy {
  explicit Copy(const std::string& engine) {
    fs::copy(smallCheckpoint(engine), folder.path(), fs::copy_options::recursive);
  }

  void load() const { Diffusion({folder.path(), folder / "lora.safetensors"}, openTokenizer); }
  void rewrite(const std::string& file, const std::function<void(Safetensors&)>& change) const {
    Safetensors contents = mapSafetensors(folder / file);
    change(contents);
    writeFile({folder / file, encodeSafetensors(contents)});
  }

  TempFolder folder;
};

TEST_P(EachEngine, TakesEveryTensorOfThePublishedSize) {
  const Copy copy(GetParam());
  const json published =
      json::parse(std::ifstream(RESTAGE_SOURCE_DIR "/tests/inference/engines/published.json"));
  for (const auto& [name, component] : published[GetParam()].items()) {
    fs::remove_all(copy.folder / name);
    fs::create_directory(copy.folder / name);
    std::ofstream(copy.folder / name / "config.json") << component["config"];
    writeHollow(copy.folder / name / "model.safetensors", component["tensors"]);
  }
  EXPECT_EQ(Diffusion({copy.folder.path()}, openTokenizer).cell(), 16);
}

INSTANTIATE_TEST_SUITE_P(Engines, EachEngine, testing::Values("qwen", "kontext", "klein"),
                         [](const auto& instance) { return instance.param; });

TEST(Engines, UseThePublishedNoiseLevelsAndEndTheWarpAtTheSameOneForAnyStepCount) {
  const Inferring inferring;
  const std::unique_ptr<Backbone> backbone = loadBackbone(checkpointOf("qwen"), openTokenizer);
  const Schedule& schedule = backbone->schedule;
  EXPECT_NEAR(schedule.mu(1024), 0.53871, 1e-5);
  const std::vector<float> sigmas = schedule.sigmas(40, schedule.mu(1024));
  EXPECT_NEAR(sigmas[1], 0.98492, 1e-5);
  EXPECT_NEAR(sigmas[19], 0.64651, 1e-5);
  EXPECT_NEAR(sigmas[20], 0.62301, 1e-5);
  EXPECT_THAT(schedule.sigmas(1, 0.5), testing::ElementsAre(1));

  Request request = Reference("qwen").request;
  request.rope.warpSteps.reset();
  const std::vector<Text> texts = backbone->read({""}, {}, quiet);
  const std::vector<at::Tensor> latents(2, backbone->autoencoder.encode(request.references[0], quiet));
  for (const int steps : {4, 9, 25}) {
    request.steps = steps;
    at::Tensor warped;
    sample(*backbone, request, texts, latents, quiet, [&](const Step& step) {
      if (step.index == 0) warped = step.rope;
      EXPECT_EQ(step.rope.equal(warped), step.sigmas[step.index].item<float>() > 0.635F);
    });
  }
}

TEST(Engines, NameAMissingShard) {
  const Copy copy("qwen");
  for (const fs::path& file : fs::directory_iterator(copy.folder / "transformer")) {
    if (file.string().find("-00002-") != std::string::npos) fs::remove(file);
  }
  EXPECT_THAT([&] { copy.load(); }, ThrowsMessage<CheckpointError>(HasSubstr("-00002-")));
}

const std::string transformerFile = "transformer/diffusion_pytorch_model.safetensors";

TEST(Engines, NameATensorOfTheWrongShape) {
  const Copy copy("klein");
  copy.rewrite(transformerFile, [](Safetensors& file) { file.tensors["proj_out.weight"].t_(); });
  EXPECT_THAT([&] { copy.load(); }, ThrowsMessage<CheckpointError>(HasSubstr("proj_out.weight is [")));
}

TEST(Engines, RefuseALoraForAnotherModelOrWithStrayKeys) {
  for (const auto& [engine, lender] :
       {std::pair("kontext", "qwen"), {"qwen", "klein"}, {"klein", "kontext"}}) {
    const Checkpoint mixed{smallCheckpoint(engine), checkpointOf(lender).lora};
    EXPECT_THAT([&] { Diffusion(mixed, openTokenizer); },
                ThrowsMessage<CheckpointError>(HasSubstr("another model")));
  }
  const Copy copy("klein");
  copy.rewrite("lora.safetensors",
               [](Safetensors& file) { file.tensors["stray"] = file.tensors.begin()->second; });
  EXPECT_THAT([&] { copy.load(); }, ThrowsMessage<CheckpointError>(HasSubstr("stray is no part of a LoRA")));
}

TEST(Engines, ReadALoraWithKohyasNamesAndAlphas) {
  const Copy copy("qwen");
  copy.rewrite("lora.safetensors", [](Safetensors& file) {
    for (const auto& [key, tensor] : std::exchange(file.tensors, {})) {
      std::string layer = "lora_unet_" + key.substr(0, key.find(".lora_"));
      std::ranges::replace(layer, '.', '_');
      const bool down = key.find("lora_A") != std::string::npos;
      file.tensors[layer + (down ? ".lora_down.weight" : ".lora_up.weight")] = down ? tensor * 4 : tensor;
      if (down) file.tensors[layer + ".alpha"] = tensor.new_full({}, static_cast<double>(tensor.size(0)) / 4);
    }
  });
  const Request request = Reference("qwen").request;
  EXPECT_EQ(Diffusion({copy.folder.path(), copy.folder / "lora.safetensors", Precision::fp32}, openTokenizer)
                .run(request)
                .picture,
            Diffusion(checkpointOf("qwen"), openTokenizer).run(request).picture);
}

TEST(Engines, NameTheStepThatGivesNaN) {
  const Copy copy("klein");
  copy.rewrite(transformerFile, [](Safetensors& file) {
    at::Tensor& weight = file.tensors["transformer_blocks.0.attn.to_k.weight"];
    weight = weight * NAN;
  });
  for (const Precision precision : {Precision::fp32, Precision::automatic}) {
    Diffusion diffusion({copy.folder.path(), {}, precision}, openTokenizer);
    EXPECT_THAT([&] { diffusion.run(Reference("klein").request); },
                ThrowsMessage<Failure>(HasSubstr("Step 1 of the transformer gave NaN")));
  }
}

TEST(Previewer, RecoversColoursThatTheLatentsHoldLinearly) {
  const Picture picture = Reference("klein").request.references[0];
  const at::Tensor small = foldTiles(mapOf(picture, at::kCPU), 8).mean(2);
  const at::Tensor latents = packed(small.flip(2) * 3 + 0.5);
  EXPECT_TRUE(at::allclose(mapOf(Previewer(picture, latents)(latents), at::kCPU), small, 0, 0.01));
}

}  // namespace
}  // namespace restage::inference
