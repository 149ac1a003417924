#pragma once

#include "inference/text/encoder_layer.h"

namespace restage::inference {

/// The encoder of T5, in its first form or in that of version 1.1. A decoder in the checkpoint is ignored.
class T5 {
 public:
  T5(const Config& config, const Weights& weights);

  /// [tokens, width] in fp32. There is no mask, so padding takes part.
  at::Tensor operator()(const std::vector<int64_t>& ids, const Pulse& pulse) const;

 private:
  at::Tensor biasFor(int64_t tokens) const;

  Embedding embedding_;
  at::Tensor biasOfBucket_;
  int64_t farthest_;
  std::vector<EncoderLayer> layers_;
  RmsNorm norm_;
};

}  // namespace restage::inference
