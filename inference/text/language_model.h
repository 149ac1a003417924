#pragma once

#include "inference/text/encoder_layer.h"

namespace restage::inference {

/// The decoder of Qwen2.5 or Qwen3, without its head.
class LanguageModel {
 public:
  LanguageModel(const Config& config, const Weights& weights);

  int64_t depth() const { return std::ssize(layers_); }
  at::Tensor embed(const std::vector<int64_t>& ids) const { return embedding_(ids); }
  /// The rotary table for one position per token.
  at::Tensor rope(const at::Tensor& positions) const;

  /// The hidden states after each of `depths` layers, which rise. After the last layer they are normalised.
  std::vector<at::Tensor> states(at::Tensor x, const Surroundings& surroundings, at::IntArrayRef depths,
                                 const Pulse& pulse) const;

 private:
  Embedding embedding_;
  std::vector<EncoderLayer> layers_;
  RmsNorm norm_;
  int64_t headWidth_;
  double theta_;
};

}  // namespace restage::inference
