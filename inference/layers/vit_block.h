#pragma once

#include "inference/layers/attention.h"

namespace restage::inference {

/// The block of a vision transformer, on [tokens, width] in fp32. Each network fills it from its own names.
struct VitBlock {
  at::Tensor operator()(const at::Tensor& tokens) const {
    const at::Tensor normal = attentionNorm(tokens).to(attention.query.type);
    const at::Tensor mixed = tokens.add(attention(normal, normal, normal));
    return mixed.add_(feedForward(feedForwardNorm(mixed)));
  }

  LayerNorm attentionNorm;
  Attention attention;
  LayerNorm feedForwardNorm;
  FeedForward feedForward;
};

}  // namespace restage::inference
