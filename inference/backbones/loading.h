#pragma once

#include "inference/diffusion.h"
#include "inference/diffusion/transformer.h"

/// What the backbones' loaders share.
namespace restage::inference {

/// One folder of a pipeline.
struct Component {
  /// A text encoder or the VAE, neither of which runs often enough to be worth int8.
  Component(const Checkpoint& checkpoint, const std::string& name);

  Config config;
  Weights weights;
};

/// The layers that diffusers' transformers name alike.
struct TransformerFiles {
  explicit TransformerFiles(const Checkpoint& checkpoint);

  /// A layer outside the blocks' products, which stays exact.
  Linear linear(const std::string& name, int64_t in, int64_t out) const;
  /// linear_1, SiLU and linear_2.
  FeedForward embedder(const std::string& name, int64_t in) const;
  /// net.0.proj, GELU and net.2.
  FeedForward geluMlp(const Weights& own) const;
  RmsNorm headNorm(const Weights& own) const;

  Branch textBranch(const Weights& attention, FeedForward mlp, size_t modulation) const;
  /// It is parallel if `mlp.down` has inputs to spare for attention.
  Branch pictureBranch(const Weights& attention, FeedForward mlp, size_t modulation) const;

  Config config;
  Weights weights;
  int64_t headWidth;
  int64_t width;
  Activation gelu;
  Bias biased = Bias::with;
};

/// `ids` with `last` after them and then padding, `length` in all. Those that do not fit are dropped.
std::vector<int64_t> padded(std::vector<int64_t> ids, std::optional<int64_t> last, int64_t padding,
                            int64_t length);

}  // namespace restage::inference
