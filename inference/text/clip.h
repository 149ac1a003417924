#pragma once

#include "inference/text/encoder_layer.h"

namespace restage::inference {

/// Those of either of CLIP's towers.
std::vector<EncoderLayer> clipLayers(const Config& config, const Weights& weights);

/// The text half of CLIP.
class Clip {
 public:
  Clip(const Config& config, const Weights& weights);

  /// The most tokens that it takes.
  int64_t length() const { return places_.size(0); }
  /// [1, width] in fp32: the state at the end of the text.
  at::Tensor pooled(std::vector<int64_t> ids) const;

 private:
  Weights own_;
  Embedding embedding_;
  at::Tensor places_;
  std::vector<EncoderLayer> layers_;
  LayerNorm norm_;
  int64_t end_;
};

}  // namespace restage::inference
