#include "inference/sam/prompt_encoder.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/tensor.h>

#include <numbers>

namespace restage::inference {
namespace {

/// Fourier features of pixels, given as x, y, x, y, ..., in a picture of `side` pixels.
at::Tensor positionCode(const std::vector<float>& pixels, int64_t side, const at::Tensor& frequencies) {
  const at::Tensor centred = at::tensor(pixels).view({-1, 2}).add(0.5).div(side).mul(2).sub(1);
  const at::Tensor angles = centred.to(frequencies.device()).mm(frequencies).mul(2 * std::numbers::pi);
  return at::cat({angles.sin(), angles.cos()}, 1);
}

ConvShape halving(int64_t in, int64_t out) {
  return {.in = in, .out = out, .side = 2, .stride = 2, .padding = 0};
}

}  // namespace

PromptEncoder::PromptEncoder(const Weights& weights, const Config& config)
    : PromptEncoder(weights / "prompt_encoder", config, config.integer("prompt_encoder_config/hidden_size"),
                    config.integer("prompt_encoder_config/mask_input_channels"),
                    config.number("prompt_encoder_config/layer_norm_eps")) {
  std::vector<float> cells;
  for (int64_t y = 0; y < grid_; ++y) {
    for (int64_t x = 0; x < grid_; ++x)
      cells.insert(cells.end(), {static_cast<float>(x), static_cast<float>(y)});
  }
  gridPositions_ = positionCode(
      cells, grid_, weights.take("shared_image_embedding.positional_embedding", frequencies_.sizes()));
}

PromptEncoder::PromptEncoder(const Weights& own, const Config& config, int64_t width, int64_t channels,
                             double epsilon)
    : side_(config.integer("prompt_encoder_config/image_size")),
      grid_(side_ / std::max<int64_t>(1, config.integer("prompt_encoder_config/patch_size"))),
      frequencies_(own.take("shared_embedding.positional_embedding", {2, width / 2})),
      labels_(own.take("point_embed.weight",
                       {config.integer("prompt_encoder_config/num_point_embeddings"), width})),
      closing_(own.take("not_a_point_embed.weight", {1, width})),
      noMask_(own.take("no_mask_embed.weight", {1, width})),
      firstShrink_(own.exact() / "mask_embed.conv1", halving(1, channels / 4)),
      firstNorm_(own / "mask_embed.layer_norm1", channels / 4, epsilon),
      secondShrink_(own.exact() / "mask_embed.conv2", halving(channels / 4, channels)),
      secondNorm_(own / "mask_embed.layer_norm2", channels, epsilon),
      widen_(Linear::pointwise(own / "mask_embed.conv3", channels, width)) {}

at::Tensor PromptEncoder::tokens(std::span<const Sam::Point> points) const {
  std::vector<at::Tensor> rows;
  for (const Sam::Point& point : points) {
    rows.push_back(
        positionCode({point.x, point.y}, side_, frequencies_).add(labels_[static_cast<int>(point.label)]));
  }
  rows.push_back(closing_);
  return at::cat(rows);
}

at::Tensor PromptEncoder::maskTerm(std::span<const float> logits) const {
  if (logits.empty()) return noMask_;
  at::Tensor map = at::tensor(at::ArrayRef(logits.data(), logits.size())).view({maskSide(), maskSide(), 1});
  map = at::gelu(firstNorm_(firstShrink_(map.to(noMask_.device()))));
  return widen_(at::gelu(secondNorm_(secondShrink_(map)))).flatten(0, 1);
}

}  // namespace restage::inference
