#pragma once

#include "inference/layers/basic.h"
#include "inference/weights/config.h"

namespace restage::inference {

struct HieraBlockShape {
  int64_t in = 0;
  int64_t out = 0;
  int64_t inner = 0;
  int64_t heads = 1;
  int64_t window = 0;  ///< 0 attends over the whole map.
  bool pools = false;  ///< Halves the map's sides.
  double epsilon = 0;
};

/// A transformer block that attends within windows, on a map in fp32.
class HieraBlock {
 public:
  HieraBlock(const Weights& weights, const HieraBlockShape& shape);
  at::Tensor operator()(const at::Tensor& map) const;

 private:
  at::Tensor runBand(const at::Tensor& band, int64_t window) const;
  at::Tensor attendInWindows(const at::Tensor& normal, int64_t window) const;

  HieraBlockShape shape_;
  LayerNorm attentionNorm_;
  Linear queryKeyValue_;
  Linear output_;
  std::optional<Linear> shortcut_;
  LayerNorm feedForwardNorm_;
  FeedForward feedForward_;
};

/// The hierarchical vision transformer of Ryali et al., as SAM 2 uses it.
class Hiera {
 public:
  Hiera(const Weights& weights, const Config& config);

  /// The map after each stage, finest first, for a normalised picture.
  std::vector<at::Tensor> operator()(const at::Tensor& picture, const Pulse& pulse) const;

 private:
  at::Tensor embed(const at::Tensor& picture) const;

  Conv patches_;
  at::Tensor positions_;
  at::Tensor windowPositions_;
  std::vector<std::vector<HieraBlock>> stages_;
};

}  // namespace restage::inference
