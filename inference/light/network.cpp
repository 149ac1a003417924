#include "inference/light/network.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/silu.h>

#include "inference/diffusion/sampler.h"

namespace restage::inference {
namespace {

/// At a half, a quarter and an eighth of the window's size.
constexpr std::array<int64_t, 3> levelWidths{24, 40, 64};
constexpr int64_t tokenWidth = levelWidths.back(), headWidth = 32, depth = 3, timeWaves = 32;
/// The photo's tokens see its colours, the old shadows, what has gone and the neighbours' shadows.
constexpr int64_t photoChannels = 8, photoSide = Relighter::cell / 2;
/// The clues, the noisy latents, and two of the remedies in colour.
constexpr int64_t inputChannels = Clue::count + LightNetwork::channels + 6;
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

LightNetwork::LightNetwork(const Weights& weights)
    : in_(weights / "input", inputChannels, levelWidths[0]),
      photoIn_(weights / "photo_in", photoChannels * photoSide * photoSide, tokenWidth),
      transformer_(transformerOf(weights)),
      out_(weights / "output", levelWidths[0], channels + Remedies::count + 1) {
  for (int64_t i = 0; i + 1 < std::ssize(levelWidths); ++i) {
    const Weights own = weights / "levels" / i;
    const int64_t width = levelWidths[i], next = levelWidths[i + 1];
    levels_.push_back({{own / "mix", {width, width}},
                       {own / "down", {.in = width, .out = next, .side = 2, .stride = 2, .padding = 0}},
                       {own / "narrow", next, width},
                       {own / "join", {width, width}}});
  }
  weights.finish();
}

at::Tensor LightNetwork::goal(const LightScene& scene, const at::Tensor& x, float sigma, bool warped) {
  const Remedies remedies(scene);
  const at::Tensor clues = halved(scene.clues);
  const auto between = [&](int first, int end) { return clues.slice(0, first, end); };
  const auto ratiosIn = [&](int first, int end) { return (between(first, end) * 3).tanh_() * 3; };
  const at::Tensor draft = (between(Clue::draft, Clue::photo) + 0.05).log(), usual = draft.mean({1, 2}, true);
  const at::Tensor photo = ((between(Clue::photo, Clue::lifted) + 0.05).log() - usual) * 2;
  const at::Tensor others = ratiosIn(Clue::othersShadow, Clue::shading);
  const at::Tensor seen =
      at::cat({(draft - usual) * 2, photo, ratiosIn(Clue::lifted, Clue::left),
               between(Clue::left, Clue::oldShadow) * 2, ratiosIn(Clue::oldShadow, Clue::count),
               halved(remedies.coloured.slice(0, 2).flatten(0, 1)) * 8, halved(x) * (1 - sigma)});
  at::Tensor map = in_(seen.permute({1, 2, 0}).contiguous());
  std::vector<at::Tensor> skips;
  for (const Level& level : levels_) {
    skips.push_back(map + level.mix(at::silu(map)));
    map = level.down(at::silu(skips.back()));
  }

  const Grid grid{map.size(0), map.size(1)};
  const Positions positions{.widths = {4, 14, 14}, .theta = 50, .textStep = {0, 0, 0}};
  const Prompted prompt{scene.summary, positions.table(1, 2, grid, scene.rope, warped).to(x.device())};
  const at::Tensor before =
      at::cat({photo, ratiosIn(Clue::lifted, Clue::thrown), between(Clue::left, Clue::arrived) * 2, others});
  const at::Tensor tokens =
      at::cat({map, photoIn_(foldTiles(before.permute({1, 2, 0}), photoSide).flatten(2))}).flatten(0, 1);
  const Pulse none = [](double) {};
  // The network was not shown levels finely enough apart for the embedding's shortest waves.
  const Modulations modulations = transformer_.modulations({sigma / 200}, 1, {scene.summary}, none);
  map =
      map + transformer_(tokens, grid.tokens(), {&prompt, 1}, modulations, 0, none).front().view(map.sizes());

  for (size_t i = levels_.size(); i-- > 0;) {
    map = skips[i] + doubled(levels_[i].narrow(at::silu(map)));
    map = map + levels_[i].join(at::silu(map));
  }
  const auto outputs = doubled(out_(at::silu(map)))
                           .permute({2, 0, 1})
                           .contiguous()
                           .split_with_sizes({3, 3, Remedies::count, 1});
  return at::cat({outputs[0] * (remedies.reach * outputScale) + remedies.mixed(outputs[2]),
                  outputs[1] * outputScale + outputs[3] * scene.clue(Clue::shading)});
}

at::Tensor LightNetwork::sample(const LightScene& scene, int steps, uint64_t seed,
                                const std::function<void(const at::Tensor&, int)>& observe) {
  const std::vector<float> sigmas = schedule.sigmas(steps, 0);
  const at::Tensor noise = at::randn({channels, scene.clues.size(1), scene.clues.size(2)},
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
