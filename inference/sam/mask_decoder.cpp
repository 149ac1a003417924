#include "inference/sam/mask_decoder.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/stack.h>

namespace restage::inference {
namespace {

// Fixed by the architecture, so absent from the config.
constexpr double tokenEpsilon = 1e-5;
constexpr double mapEpsilon = 1e-6;
constexpr int64_t maskHeadDepth = 3;
constexpr int64_t qualityToken = 1;
constexpr int64_t firstMaskToken = 2;

int64_t sizeOf(const Config& config, const std::string& name) {
  return config.integer("mask_decoder_config/" + name);
}

Attention loadAttention(const Weights& weights, const Config& config, bool narrowed) {
  const int64_t width = sizeOf(config, "hidden_size");
  const int64_t inner =
      narrowed ? width / std::max<int64_t>(1, sizeOf(config, "attention_downsample_rate")) : width;
  return {{weights / "q_proj", width, inner},
          {weights / "k_proj", width, inner},
          {weights / "v_proj", width, inner},
          {weights / "o_proj", inner, width},
          sizeOf(config, "num_attention_heads")};
}

}  // namespace

Perceptron::Perceptron(const Weights& weights, int64_t in, int64_t inner, int64_t out, int64_t depth) {
  // These see a handful of tokens, so converting their weights would cost more than it saves.
  const Weights exact = weights.exact();
  layers_.emplace_back(exact / "proj_in", in, inner);
  for (int64_t i = 0; i < depth - 2; ++i) layers_.emplace_back(exact / "layers" / i, inner, inner);
  layers_.emplace_back(exact / "proj_out", inner, out);
}

at::Tensor Perceptron::operator()(at::Tensor x) const {
  for (size_t i = 0; i + 1 < layers_.size(); ++i) x = layers_[i](x).relu_();
  return layers_.back()(x);
}

TwoWayBlock::TwoWayBlock(const Weights& weights, const Config& config, bool first)
    : first_(first),
      amongPrompt_(loadAttention(weights.exact() / "self_attn", config, false)),
      fromPicture_(loadAttention(weights / "cross_attn_token_to_image", config, true)),
      perceptron_(weights / "mlp", sizeOf(config, "hidden_size"), sizeOf(config, "mlp_dim"),
                  sizeOf(config, "hidden_size"), 2),
      fromPrompt_(loadAttention(weights / "cross_attn_image_to_token", config, true)) {
  for (const char* name : {"layer_norm1", "layer_norm2", "layer_norm3", "layer_norm4"}) {
    norms_.emplace_back(weights / name, sizeOf(config, "hidden_size"), tokenEpsilon);
  }
}

void TwoWayBlock::operator()(DecoderStreams& streams) const {
  at::Tensor& prompt = streams.prompt;
  const auto placed = [&] { return prompt.add(streams.promptPositions); };
  const at::Tensor placedPicture = streams.picture.add(streams.picturePositions);
  prompt = norms_[0](first_ ? amongPrompt_(prompt, prompt, prompt)
                            : prompt.add(amongPrompt_(placed(), placed(), prompt)));
  prompt = norms_[1](prompt.add(fromPicture_(placed(), placedPicture, streams.picture)));
  prompt = norms_[2](prompt.add(perceptron_(prompt)));
  streams.picture = norms_[3](fromPrompt_(placedPicture, placed(), prompt).add_(streams.picture));
}

MaskDecoder::MaskDecoder(const Weights& weights, const Config& config)
    : width_(sizeOf(config, "hidden_size")),
      masks_(sizeOf(config, "num_multimask_outputs") + 1),
      outputTokens_(at::cat({weights.take("obj_score_token.weight", {1, width_}),
                             weights.take("iou_token.weight", {1, width_}),
                             weights.take("mask_tokens.weight", {masks_, width_})})),
      lastAttention_(loadAttention(weights / "transformer.final_attn_token_to_image", config, true)),
      lastNorm_(weights / "transformer.layer_norm_final_attn", width_, tokenEpsilon),
      toMedium_(Linear::tiling(weights / "upscale_conv1", width_, width_ / 4, 2)),
      mediumNorm_(weights / "upscale_layer_norm", width_ / 4, mapEpsilon),
      toFine_(Linear::tiling(weights / "upscale_conv2", width_ / 4, width_ / 8, 2)),
      qualityHead_(weights / "iou_prediction_head", width_, sizeOf(config, "iou_head_hidden_dim"), masks_,
                   sizeOf(config, "iou_head_depth")) {
  for (int64_t i = 0; i < sizeOf(config, "num_hidden_layers"); ++i) {
    blocks_.emplace_back(weights / "transformer.layers" / i, config, i == 0);
  }
  for (int64_t i = 0; i < masks_; ++i) {
    maskHeads_.emplace_back(weights / "output_hypernetworks_mlps" / i, width_, width_, width_ / 8,
                            maskHeadDepth);
  }
}

at::Tensor MaskDecoder::enlarge(const at::Tensor& picture, const Sam::Encoding& encoding) const {
  const at::Tensor medium =
      at::gelu(mediumNorm_(toMedium_(picture).view_as(encoding.medium).add_(encoding.medium)));
  return at::gelu(toFine_(medium).view_as(encoding.fine).add_(encoding.fine));
}

std::vector<Sam::Proposal> MaskDecoder::operator()(const Sam::Encoding& encoding,
                                                   const at::Tensor& promptTokens, const at::Tensor& maskTerm,
                                                   const at::Tensor& gridPositions) const {
  const at::ScalarType type = encoding.tokens.scalar_type();
  const at::Tensor start = at::cat({outputTokens_, promptTokens});
  DecoderStreams streams{start, start, encoding.tokens.add(maskTerm.to(type)), gridPositions.to(type)};
  for (const TwoWayBlock& block : blocks_) block(streams);
  const at::Tensor answers = lastNorm_(streams.prompt.add(lastAttention_(
      streams.prompt.add(start), streams.picture.add(streams.picturePositions), streams.picture)));

  std::vector<at::Tensor> filters;
  filters.reserve(masks_);
  for (int64_t i = 0; i < masks_; ++i) filters.push_back(maskHeads_[i](answers[firstMaskToken + i]));
  const at::Tensor logits = at::stack(filters).to(type).mm(enlarge(streams.picture, encoding).t());
  const std::vector<float> qualities = valuesOf(qualityHead_(answers[qualityToken]).sigmoid());

  const int64_t grid = std::lround(std::sqrt(encoding.tokens.size(0)));
  std::vector<Sam::Proposal> proposals;
  proposals.reserve(masks_);
  for (int64_t i = 0; i < masks_; ++i) {
    proposals.push_back(
        {valuesOf(unfoldTiles(unfoldTiles(logits[i].view({grid, grid, -1}), 2), 2)), qualities[i]});
  }
  return proposals;
}

}  // namespace restage::inference
