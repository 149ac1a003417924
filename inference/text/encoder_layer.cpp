#include "inference/text/encoder_layer.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/tensor.h>

#include "inference/layers/rope.h"

namespace restage::inference {

at::Tensor EncoderLayer::operator()(const at::Tensor& x, const Surroundings& surroundings) const {
  const Operand input = attentionNorm(x);
  const int64_t headWidth = attention.query.weight.size(0) / attention.heads;
  const auto project = [&](const Linear& layer, const std::optional<RmsNorm>& norm, const at::Tensor& rope) {
    at::Tensor heads = layer(input).unflatten(1, {-1, headWidth});
    if (norm) heads = (*norm)(heads.to(at::kFloat));
    if (rope.defined()) heads = turnedInHalves(heads, rope);
    return heads.to(layer.type).repeat_interleave(attention.heads / heads.size(1), 1).flatten(1).unsqueeze(0);
  };
  at::Tensor queries = project(attention.query, queryNorm, surroundings.rope);
  if (!scalesScores) queries = queries * std::sqrt(headWidth);
  const at::Tensor attended =
      attend(queries, project(attention.key, keyNorm, surroundings.rope), project(attention.value, {}, {}),
             attention.heads, attention.key.fixedPoint, surroundings.bias);
  at::Tensor sum = x + attention.output(attended[0]);
  return sum.add_(mlp(mlpNorm(sum)));
}

FeedForward gatedMlp(const Weights& weights, int64_t width, int64_t hidden, Bias biased) {
  return {{weights / "up_proj", width, hidden, biased},
          {weights / "down_proj", hidden, width, biased},
          Activation::silu,
          Linear(weights / "gate_proj", width, hidden, biased)};
}

at::Tensor hiding(const at::Tensor& seen) {
  return seen.to(at::kFloat).log();
}

at::Tensor causalBias(int64_t tokens, int64_t real, at::Device device) {
  const at::Tensor places = at::arange(tokens, device);
  return hiding(places <= places.clamp_max(real - 1).unsqueeze(1));
}

at::Tensor Embedding::operator()(const std::vector<int64_t>& ids) const {
  if (std::ranges::any_of(ids, [&](int64_t id) { return id < 0 || id >= table_.size(0); }))
    throw Failure("The tokenizer has more tokens than the text encoder, so they are of different models");
  return table_.index_select(0, at::tensor(ids)).to(device_, at::kFloat);
}

}  // namespace restage::inference
