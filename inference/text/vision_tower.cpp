#include "inference/text/vision_tower.h"

#include <ATen/ops/_upsample_bicubic2d_aa.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cartesian_prod.h>
#include <ATen/ops/tensor.h>

#include "inference/layers/rope.h"

namespace restage::inference {
namespace {

constexpr double normEpsilon = 1e-6;
constexpr double seenArea = 384 * 384;

using Size = std::array<int64_t, 2>;

/// A still picture is repeated to fill the frames of a patch, so their weights add up.
Linear patchLayer(const Config& config, const Weights& weights) {
  const int64_t side = config.size("patch_size");
  const at::Tensor kernel =
      weights.take("weight", {config.size("hidden_size"), 3, config.size("temporal_patch_size"), side, side});
  return {kernel.to(at::kFloat).sum(2).permute({0, 2, 3, 1}).flatten(1), {}, weights.computeType()};
}

Size roundedTo(double rows, double columns, int64_t unit, double (*round)(double)) {
  const auto side = [&](double length) {
    return std::max<int64_t>(1, static_cast<int64_t>(round(length / static_cast<double>(unit)))) * unit;
  };
  return {side(rows), side(columns)};
}

/// As Pillow resizes: across and then down, with whole levels after each.
at::Tensor pillowResized(at::Tensor batch, const Size& size) {
  for (const Size& next : {Size{batch.size(2), size[1]}, size})
    batch = at::_upsample_bicubic2d_aa(batch, next, false).add_(0.5).floor_().clamp_(0, 255);
  return batch;
}

}  // namespace

VisionTower::VisionTower(const Config& config, Config processor, const Weights& weights)
    : processor_(std::move(processor)),
      patch_(config.size("patch_size")),
      merge_(config.size("spatial_merge_size")),
      window_(std::max<int64_t>(1, config.size("window_size") / merge_ / patch_) * merge_),
      globalLayers_(config.integers("fullatt_block_indexes")),
      patchIn_(patchLayer(config, weights / "patch_embed.proj")),
      mergerNorm_(weights / "merger.ln_q", config.size("hidden_size"), normEpsilon),
      merger_{{weights / "merger.mlp.0", merge_ * merge_ * config.size("hidden_size"),
               merge_ * merge_ * config.size("hidden_size")},
              {weights / "merger.mlp.2", merge_ * merge_ * config.size("hidden_size"),
               config.size("out_hidden_size")}} {
  config.require("hidden_act", "silu");
  const int64_t width = config.size("hidden_size");
  for (int64_t i = 0; i < config.size("depth"); ++i) {
    const Weights block = weights / "blocks" / i;
    const Linear all(block / "attn.qkv", width, 3 * width);
    layers_.push_back({RmsNorm(block / "norm1", width, normEpsilon),
                       {all.outputs(0, width), all.outputs(width, width), all.outputs(2 * width, width),
                        Linear(block / "attn.proj", width, width), config.size("num_heads")},
                       RmsNorm(block / "norm2", width, normEpsilon),
                       gatedMlp(block / "mlp", width, config.size("intermediate_size"), Bias::with)});
  }
}

// The pipeline resizes once and the processor again, and the weights were trained behind both.
at::Tensor VisionTower::prepared(const Picture& picture) const {
  const double shrink = std::sqrt(seenArea / picture.width / picture.height);
  const Size seen = roundedTo(picture.height * shrink, picture.width * shrink, 32, std::nearbyint);
  const auto rows = static_cast<double>(seen[0]), columns = static_cast<double>(seen[1]);
  Size size = roundedTo(rows, columns, patch_ * merge_, std::nearbyint);
  const auto area = static_cast<double>(size[0] * size[1]);
  const double least = processor_.number("min_pixels", processor_.number("size/shortest_edge", area));
  const double most = processor_.number("max_pixels", processor_.number("size/longest_edge", area));
  if (area > most || area < least) {
    const double factor = std::sqrt(rows * columns / (area > most ? most : least));
    size = area > most ? roundedTo(rows / factor, columns / factor, patch_ * merge_, std::floor)
                       : roundedTo(rows / factor, columns / factor, patch_ * merge_, std::ceil);
  }
  const at::Tensor levels =
      pictureFrom(picture.rgb, picture.height, picture.width, at::kCPU).mul_(255).round_();
  const at::Tensor bytes = pillowResized(toBatch(levels), seen).to(at::kByte);
  const at::Tensor colours = fromBatch(at::_upsample_bicubic2d_aa(bytes, size, false)).to(at::kDouble) / 255;
  return ((colours - at::tensor(processor_.numbers("image_mean"))) /
          at::tensor(processor_.numbers("image_std")))
      .to(mergerNorm_.gain.device(), at::kFloat);
}

at::Tensor VisionTower::operator()(const Picture& picture, const Pulse& pulse) const {
  const at::Tensor patches = foldTiles(prepared(picture), patch_).flatten(2);
  const int64_t rows = patches.size(0), columns = patches.size(1);
  const at::Tensor places = at::cartesian_prod({at::arange(rows), at::arange(columns)});
  const int64_t half = mergerNorm_.gain.size(0) / layers_.front().attention.heads / 2;
  const at::Tensor rope = ropeTable(places, {half, half}, 10'000).to(patches.device());
  const at::Tensor windows = places.floor_divide(window_).to(patches.device());
  const at::Tensor windowed = hiding(windows.unsqueeze(0).eq(windows.unsqueeze(1)).all(2));

  at::Tensor x = patchIn_(patches.flatten(0, 1)).to(at::kFloat);
  for (int64_t i = 0; i < std::ssize(layers_); ++i) {
    pulse(static_cast<double>(i) / static_cast<double>(layers_.size()));
    x = layers_[i](x, {std::ranges::contains(globalLayers_, i) ? at::Tensor() : windowed, rope});
  }
  return merger_(foldTiles(mergerNorm_(x).view({rows, columns, -1}), merge_).flatten(2)).to(at::kFloat);
}

}  // namespace restage::inference
