#pragma once

#include "inference/layers/attention.h"

namespace restage::inference {

/// What tells a text encoder's tokens where they are. Either may be undefined.
struct Surroundings {
  at::Tensor bias;  ///< Added to the scores of attention; minus infinity hides a key.
  at::Tensor rope;  ///< Turns halves of each head.
};

/// A layer of any text encoder: attention and a feed-forward, each after a norm.
struct EncoderLayer {
  /// `x` is [tokens, width] in fp32.
  at::Tensor operator()(const at::Tensor& x, const Surroundings& surroundings) const;

  Layer attentionNorm;
  Attention attention;  ///< Its keys and values may have fewer heads.
  Layer mlpNorm;
  FeedForward mlp;
  std::optional<RmsNorm> queryNorm;
  std::optional<RmsNorm> keyNorm;
  bool scalesScores = true;
};

/// The three layers gate_proj, up_proj and down_proj, with SiLU.
FeedForward gatedMlp(const Weights& weights, int64_t width, int64_t hidden, Bias biased);

/// The bias that hides the keys for which `seen`, [queries, keys], is false.
at::Tensor hiding(const at::Tensor& seen);

/// The bias with which each token sees those up to itself, of the first `real` of them.
at::Tensor causalBias(int64_t tokens, int64_t real, at::Device device);

/// A table of embeddings, which stays in its file.
class Embedding {
 public:
  Embedding(const Weights& weights, int64_t count, int64_t width)
      : table_(weights.streamed().takeMatrix(count, width)), device_(weights.device()) {}

  /// In fp32. Throws Failure for an id that the table lacks.
  at::Tensor operator()(const std::vector<int64_t>& ids) const;

 private:
  at::Tensor table_;
  at::Device device_;
};

}  // namespace restage::inference
