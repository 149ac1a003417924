#include "inference/text/t5.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/where.h>

namespace restage::inference {
namespace {

FeedForward mlpOf(const Config& config, const Weights& weights) {
  const int64_t width = config.size("d_model"), hidden = config.size("d_ff");
  const Linear down(weights / "wo", hidden, width, Bias::without);
  const auto up = [&](const char* name) { return Linear(weights / name, width, hidden, Bias::without); };
  const Activation activation =
      config.has("dense_act_fn") ? activationOf(config, "dense_act_fn") : Activation::relu;
  if (weights.holds("wi")) return {up("wi"), down, activation};
  return {up("wi_1"), down, activation, up("wi_0")};
}

}  // namespace

T5::T5(const Config& config, const Weights& weights)
    : embedding_(weights / (weights.holds("shared") ? "shared" : "encoder.embed_tokens"),
                 config.size("vocab_size"), config.size("d_model")),
      biasOfBucket_(weights.take("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight",
                                 {config.size("relative_attention_num_buckets"), config.size("num_heads")})),
      farthest_(config.size("relative_attention_max_distance", 128)),
      norm_(weights / "encoder.final_layer_norm", config.size("d_model"),
            config.number("layer_norm_epsilon")) {
  const int64_t width = config.size("d_model"), heads = config.size("num_heads");
  const int64_t inner = heads * config.size("d_kv");
  for (int64_t i = 0; i < config.size("num_layers"); ++i) {
    const Weights layer = weights / "encoder.block" / i / "layer", own = layer / "0.SelfAttention";
    const auto into = [&](const char* name) { return Linear(own / name, width, inner, Bias::without); };
    layers_.push_back(
        {.attentionNorm = RmsNorm(layer / "0.layer_norm", width, norm_.epsilon),
         .attention = {into("q"), into("k"), into("v"), {own / "o", inner, width, Bias::without}, heads},
         .mlpNorm = RmsNorm(layer / "1.layer_norm", width, norm_.epsilon),
         .mlp = mlpOf(config, layer / "1.DenseReluDense"),
         .scalesScores = false});
  }
  weights.finish({"encoder.embed_tokens.", "decoder.", "lm_head."});
}

// Each direction has half of the buckets. Half of those hold one distance each, and the rest ever more.
at::Tensor T5::biasFor(int64_t tokens) const {
  const int64_t oneWay = biasOfBucket_.size(0) / 2, single = oneWay / 2;
  const at::Tensor places = at::arange(tokens);
  const at::Tensor ahead = places - places.unsqueeze(1), distance = ahead.abs();
  const double span = std::log(static_cast<double>(farthest_) / static_cast<double>(single));
  const at::Tensor shared =
      (distance.clamp_min(single).to(at::kFloat) / single).log() / span * (oneWay - single);
  const at::Tensor buckets =
      at::where(distance < single, distance, (shared.to(at::kLong) + single).clamp_max(oneWay - 1)) +
      (ahead > 0) * oneWay;
  return biasOfBucket_.t()
      .to(at::kFloat)
      .index_select(1, buckets.flatten().to(biasOfBucket_.device()))
      .view({-1, tokens, tokens});
}

at::Tensor T5::operator()(const std::vector<int64_t>& ids, const Pulse& pulse) const {
  const Surroundings surroundings{.bias = biasFor(std::ssize(ids))};
  at::Tensor x = embedding_(ids);
  for (size_t i = 0; i < layers_.size(); ++i) {
    pulse(static_cast<double>(i) / static_cast<double>(layers_.size()));
    x = layers_[i](x, surroundings);
  }
  return norm_(x);
}

}  // namespace restage::inference
