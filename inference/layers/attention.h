#pragma once

#include "inference/layers/basic.h"

namespace restage::inference {

/// Scaled dot-product attention. Inputs and result are [batch, tokens, heads * head width].
/// `bias`, if given, is added to the scores: [queries, keys], or one such for each head.
at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values, int64_t heads,
                  bool fixedPoint, const at::Tensor& bias = {});

/// Attention with its four projections, on [tokens, width].
struct Attention {
  at::Tensor operator()(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values) const;

  Linear query;
  Linear key;
  Linear value;
  Linear output;
  int64_t heads;
};

}  // namespace restage::inference
