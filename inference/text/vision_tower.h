#pragma once

#include "inference/diffusion.h"
#include "inference/text/encoder_layer.h"

namespace restage::inference {

/// The part of Qwen2.5-VL that turns a picture into tokens, with its preprocessing.
class VisionTower {
 public:
  VisionTower(const Config& config, Config processor, const Weights& weights);

  /// [rows, columns, the language model's width] in fp32, for `picture` seen at about 384 by 384 pixels.
  at::Tensor operator()(const Picture& picture, const Pulse& pulse) const;

 private:
  at::Tensor prepared(const Picture& picture) const;

  Config processor_;
  int64_t patch_;
  int64_t merge_;
  int64_t window_;  ///< In patches.
  std::vector<int64_t> globalLayers_;
  Linear patchIn_;
  std::vector<EncoderLayer> layers_;
  RmsNorm mergerNorm_;
  FeedForward merger_;
};

}  // namespace restage::inference
