#include "inference/sam/hiera.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/upsample_bicubic2d.h>

#include "inference/layers/attention.h"

namespace restage::inference {
namespace {

/// Windows are independent, so a CPU takes a map in bands of about this many values, which stay in its cache.
constexpr int64_t bandValues = 400'000;

at::Tensor halved(const at::Tensor& map) {
  return fromBatch(at::max_pool2d(toBatch(map.contiguous()), 2));
}

at::Tensor paddedToWindows(const at::Tensor& map, int64_t window) {
  const int64_t rows = (window - map.size(0) % window) % window;
  const int64_t columns = (window - map.size(1) % window) % window;
  return rows + columns == 0 ? map : at::constant_pad_nd(map, {0, 0, 0, columns, 0, rows});
}

std::string key(const std::string& name) {
  return "vision_config/backbone_config/" + name;
}

int64_t ofStage(const Config& config, const std::string& name, int64_t stage) {
  return config.integer(key(name + "_per_stage/" + std::to_string(stage)));
}

HieraBlockShape shapeOf(const Config& config, int64_t stage, bool first, bool global) {
  // A stage's first block still works on the map of the stage before.
  const int64_t source = first && stage > 0 ? stage - 1 : stage;
  const int64_t width = ofStage(config, "embed_dim", stage);
  return {.in = ofStage(config, "embed_dim", source),
          .out = width,
          .inner = std::lround(static_cast<double>(width) * config.number(key("mlp_ratio"))),
          .heads = ofStage(config, "num_attention_heads", stage),
          .window = global ? 0 : ofStage(config, "window_size", source),
          .pools = source != stage && stage <= config.integer(key("num_query_pool_stages")),
          .epsilon = config.number(key("layer_norm_eps"))};
}

}  // namespace

HieraBlock::HieraBlock(const Weights& weights, const HieraBlockShape& shape)
    : shape_(shape),
      attentionNorm_(weights / "layer_norm1", shape.in, shape.epsilon),
      queryKeyValue_(weights / "attn.qkv", shape.in, 3 * shape.out),
      output_(weights / "attn.proj", shape.out, shape.out),
      feedForwardNorm_(weights / "layer_norm2", shape.out, shape.epsilon),
      feedForward_{{weights / "mlp.proj_in", shape.out, shape.inner},
                   {weights / "mlp.proj_out", shape.inner, shape.out}} {
  if (shape.in != shape.out) shortcut_.emplace(weights / "proj", shape.in, shape.out);
}

at::Tensor HieraBlock::operator()(const at::Tensor& map) const {
  const int64_t window = shape_.window > 0 ? shape_.window : map.size(0);
  if (!map.is_cpu()) return runBand(map, window);
  const int64_t rows = window * std::max<int64_t>(1, bandValues / (window * map.size(1) * map.size(2)));
  std::vector<at::Tensor> bands = map.split(rows);
  for (at::Tensor& band : bands) band = runBand(band, window);
  return at::cat(bands);
}

at::Tensor HieraBlock::runBand(const at::Tensor& band, int64_t window) const {
  const at::Tensor normal = attentionNorm_(band).to(output_.type);
  at::Tensor kept = shortcut_ ? (*shortcut_)(normal) : band;
  if (shape_.pools) kept = halved(kept);
  const at::Tensor attended =
      attendInWindows(normal, window).slice(0, 0, kept.size(0)).slice(1, 0, kept.size(1));
  const at::Tensor mixed = output_(attended).to(at::kFloat).add_(kept);
  return mixed.add_(feedForward_(feedForwardNorm_(mixed)));
}

at::Tensor HieraBlock::attendInWindows(const at::Tensor& normal, int64_t window) const {
  const at::Tensor tiles = foldTiles(paddedToWindows(normal, window), window);
  std::vector<at::Tensor> parts = queryKeyValue_(tiles.flatten(0, 1)).chunk(3, -1);
  const int64_t side = shape_.pools ? window / 2 : window;
  if (shape_.pools) {
    parts[0] = halved(parts[0].reshape({-1, window, shape_.out})).reshape({-1, side * side, shape_.out});
  }
  const at::Tensor attended = attend(parts[0], parts[1], parts[2], shape_.heads, output_.fixedPoint);
  return unfoldTiles(attended.unflatten(0, {tiles.size(0), tiles.size(1)}), side);
}

Hiera::Hiera(const Weights& weights, const Config& config)
    : patches_(weights / "patch_embed.projection", {.in = 3,
                                                    .out = config.integer(key("hidden_size")),
                                                    .side = config.integer(key("patch_kernel_size/0")),
                                                    .stride = config.integer(key("patch_stride/0")),
                                                    .padding = config.integer(key("patch_padding/0"))}) {
  config.require(key("hidden_act"), "gelu");
  const int64_t width = config.integer(key("hidden_size"));
  const int64_t coarse = config.integer(key("window_positional_embedding_background_size/0"));
  const int64_t window = ofStage(config, "window_size", 0);
  positions_ =
      weights.take("pos_embed", {1, width, coarse, coarse}).contiguous(at::MemoryFormat::ChannelsLast);
  windowPositions_ = fromBatch(weights.take("pos_embed_window", {1, width, window, window})).contiguous();

  const std::vector<int64_t> globals = config.integers(key("global_attention_blocks"));
  int64_t index = 0;
  for (const int64_t count : config.integers(key("blocks_per_stage"))) {
    std::vector<HieraBlock> stage;
    for (int64_t i = 0; i < count; ++i, ++index) {
      stage.emplace_back(weights / "blocks" / index,
                         shapeOf(config, std::ssize(stages_), i == 0, std::ranges::contains(globals, index)));
    }
    stages_.push_back(std::move(stage));
  }
}

at::Tensor Hiera::embed(const at::Tensor& picture) const {
  const at::Tensor patches = patches_(picture);
  const int64_t side = patches.size(0);
  const int64_t window = windowPositions_.size(0);
  const at::Tensor map = fromBatch(at::upsample_bicubic2d(positions_, {side, side}, /*align_corners=*/false));
  map.view({side / window, window, side / window, window, -1}).add_(windowPositions_.unsqueeze(1));
  return map.add_(patches);
}

std::vector<at::Tensor> Hiera::operator()(const at::Tensor& picture, const Pulse& pulse) const {
  size_t blocks = 0;
  for (const auto& stage : stages_) blocks += stage.size();
  int done = 0;
  std::vector<at::Tensor> maps;
  at::Tensor map = embed(picture);
  for (const auto& stage : stages_) {
    for (const HieraBlock& block : stage) {
      pulse(done++ / static_cast<double>(blocks));
      map = block(map);
    }
    maps.push_back(map);
  }
  return maps;
}

}  // namespace restage::inference
