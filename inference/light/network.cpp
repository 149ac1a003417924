#include "inference/light/network.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/silu.h>
#include <ATen/ops/tensor.h>

#include "inference/diffusion/sampler.h"

namespace restage::inference {
namespace {

constexpr std::array<int64_t, 4> levelWidths{16, 32, 48, 96};
constexpr int64_t tokenWidth = levelWidths.back(), headWidth = 32, depth = 4, timeWaves = 32;
/// The photo's tokens see it at half the size: its colours, the old shadows and what has gone.
constexpr int64_t photoChannels = 7, photoSide = Relighter::cell / 2;
/// Outputs start small, as the light's corrections are.
constexpr double outputScale = 0.1;

Transformer transformerOf(const Weights& weights) {
  const auto linear = [&](const std::string& name, int64_t in, int64_t out) {
    return Linear(weights / name, in, out);
  };
  std::vector<Linear> modulations;
  std::vector<Block> blocks;
  for (int64_t i = 0; i < depth; ++i) {
    const Weights own = weights / "blocks" / i;
    const auto square = [&](const char* name) { return Linear(own / name, tokenWidth, tokenWidth); };
    const auto norm = [&](const char* name) { return RmsNorm(own / name, headWidth, 1e-6); };
    const FeedForward mlp{{own / "up", tokenWidth, 3 * tokenWidth},
                          {own / "down", 3 * tokenWidth, tokenWidth},
                          Activation::silu};
    blocks.push_back({{{square("query"), square("key"), square("value"), norm("query_norm"), norm("key_norm"),
                        square("attended"), mlp, modulations.size()}}});
    modulations.emplace_back(own / "modulation", tokenWidth, 6 * tokenWidth);
  }
  return {.pictureIn = linear("tokens_in", tokenWidth, tokenWidth),
          .textIn = linear("summary_in", 4, tokenWidth),
          .timeIn = {linear("time.up", timeWaves, tokenWidth), linear("time.down", tokenWidth, tokenWidth),
                     Activation::silu},
          .modulationLayers = modulations,
          .blocks = Conveyor(blocks),
          .finalModulation = linear("final.modulation", tokenWidth, 2 * tokenWidth),
          .pictureOut = linear("tokens_out", tokenWidth, tokenWidth)};
}

at::Tensor doubled(const at::Tensor& map) {
  return resampled(map, 2 * map.size(0), 2 * map.size(1));
}

}  // namespace

LightScene LightScene::of(const LightRequest& request, at::Device device) {
  return {at::tensor(request.clues).view({request.height, request.width, Clue::count}).to(device),
          at::tensor(at::ArrayRef<float>(request.summary)).unsqueeze(0).to(device), request.rope};
}

LightNetwork::LightNetwork(const Weights& weights)
    : targetIn_(weights / "target_in",
                {.in = levelWidths[2], .out = tokenWidth, .side = 2, .stride = 2, .padding = 0}),
      photoIn_(weights / "photo_in", photoChannels * photoSide * photoSide, tokenWidth),
      transformer_(transformerOf(weights)),
      out_(weights / "output", levelWidths[0], channels + 2) {
  for (int64_t i = 0; i < 3; ++i) {
    const Weights own = weights / "levels" / i;
    const int64_t width = levelWidths[i];
    const ConvShape down =
        i == 0 ? ConvShape{.in = Clue::count + channels, .out = width, .side = 1, .padding = 0}
               : ConvShape{.in = levelWidths[i - 1], .out = width, .side = 2, .stride = 2, .padding = 0};
    levels_.push_back({{own / "down", down},
                       {own / "mix", {width, width}},
                       {own / "narrow", levelWidths[i + 1], width},
                       {own / "join", {width, width}}});
  }
  weights.finish();
}

at::Tensor LightNetwork::goal(const LightScene& scene, const at::Tensor& x, float sigma, bool warped) {
  const at::Tensor colours = scene.clues.slice(2, 0, Clue::lifted) * 3 - 1.5;
  const at::Tensor lifted = scene.clues.narrow(2, Clue::lifted, 3),
                   thrown = scene.clues.narrow(2, Clue::thrown, 3);
  at::Tensor map =
      at::cat({colours, lifted * 6, thrown * 6, scene.clues.slice(2, Clue::left) * 2, x * (1 - sigma)}, 2);
  const Grid grid{x.size(0) / Relighter::cell, x.size(1) / Relighter::cell};
  const at::Tensor photo =
      resampled(at::cat({map.narrow(2, Clue::photo, 6), map.narrow(2, Clue::left, 1)}, 2),
                grid.rows * photoSide, grid.columns * photoSide);
  std::vector<at::Tensor> skips;
  for (const Level& level : levels_) {
    map = level.down(map);
    skips.push_back(map = map + level.mix(at::silu(map)));
  }
  map = targetIn_(at::silu(map));

  const Positions positions{.widths = {4, 14, 14}, .theta = 50, .textStep = {0, 0, 0}};
  const Prompted prompt{scene.summary, positions.table(1, 2, grid, scene.rope, warped).to(x.device())};
  const at::Tensor tokens = at::cat({map, photoIn_(foldTiles(photo, photoSide).flatten(2))}).flatten(0, 1);
  const Pulse none = [](double) {};
  // The network was not shown levels finely enough apart for the embedding's shortest waves.
  const Modulations modulations = transformer_.modulations({sigma / 200}, 1, {scene.summary}, none);
  map =
      map + transformer_(tokens, grid.tokens(), {&prompt, 1}, modulations, 0, none).front().view(map.sizes());

  for (size_t i = levels_.size(); i-- > 0;) {
    map = skips[i] + doubled(levels_[i].narrow(at::silu(map)));
    map = map + levels_[i].join(at::silu(map));
  }
  // Two more outputs say by how much the draft's own changes to the shadows are too weak.
  const at::Tensor outputs = out_(at::silu(map));
  const at::Tensor ground = outputs.narrow(2, 0, 3) * outputScale + outputs.narrow(2, 6, 1) * lifted +
                            outputs.narrow(2, 7, 1) * thrown;
  return at::cat({ground, outputs.narrow(2, 3, 3) * outputScale}, 2);
}

at::Tensor LightNetwork::sample(const LightScene& scene, int steps, uint64_t seed,
                                const std::function<void(const at::Tensor&, int)>& observe) {
  const std::vector<float> sigmas = schedule.sigmas(steps, 0);
  const at::Tensor noise = at::randn({scene.clues.size(0), scene.clues.size(1), channels},
                                     at::detail::createCPUGenerator(seed), at::kFloat);
  return followFlow(noise.to(scene.clues.device()), sigmas,
                    [&](const at::Tensor& x, int step) {
                      const at::Tensor clean =
                          goal(scene, x, sigmas[step], isWarped(scene.rope, step, sigmas[step]));
                      observe(clean / latentScale, step);
                      return (x - clean) / sigmas[step];
                    }) /
         latentScale;
}

}  // namespace restage::inference
