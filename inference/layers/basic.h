#pragma once

#include <span>

#include "inference/layers/feed_forward.h"

/// Pictures and feature maps are [height, width, channels] throughout, which suits both products and
/// convolutions. Layers convert their weights as they use them, so a mapped checkpoint is never held twice.
namespace restage::inference {

/// Normalises the last axis. The result has the input's type.
class LayerNorm {
 public:
  LayerNorm(const Weights& weights, int64_t width, double epsilon);
  at::Tensor operator()(const at::Tensor& x) const;

 private:
  at::Tensor weight_;
  at::Tensor bias_;
  double epsilon_;
};

/// The same without centring or a bias.
struct RmsNorm {
  RmsNorm(const Weights& weights, int64_t width, double added);
  RmsNorm(const at::Tensor& gains, double added) : gain(gains.to(at::kFloat)), epsilon(added) {}
  at::Tensor operator()(const at::Tensor& x) const;

  at::Tensor gain;
  double epsilon;
};

/// Any layer with one input.
using Layer = std::function<at::Tensor(const at::Tensor&)>;

struct ConvShape {
  int64_t in = 0;
  int64_t out = 0;
  int64_t side = 3;
  int64_t stride = 1;
  int64_t padding = 1;
  bool biased = true;
  bool repeatsBorder = false;  ///< In place of padding with zeros.
  int64_t frames = 0;          ///< Of a causal convolution over video. Only its last meets a still picture.
};

/// The result has the compute type.
class Conv {
 public:
  Conv(const Weights& weights, const ConvShape& shape);
  at::Tensor operator()(const at::Tensor& map) const;

 private:
  ConvShape shape_;
  at::Tensor weight_;
  at::Tensor bias_;
  at::ScalarType type_;
  bool fixedPoint_;
};

/// Two convolutions, each after a ReLU, added to their input.
struct Residual {
  at::Tensor operator()(const at::Tensor& map) const { return second(first(map.relu()).relu_()).add_(map); }

  Conv first;
  Conv second;
};

/// An 8-bit RGB picture as a map of values from 0 to 1. Throws std::invalid_argument for another size.
at::Tensor pictureFrom(std::span<const uint8_t> rgb, int64_t rows, int64_t columns, at::Device device);

/// Such a map, changed in place by the mean and deviation of ImageNet's colours.
at::Tensor imageNetNormalised(const at::Tensor& picture);

/// `map` interpolated linearly to another size.
at::Tensor resampled(const at::Tensor& map, int64_t rows, int64_t columns, bool alignCorners = false);

/// Throws Failure, which blames `source`, if a value is NaN or infinite.
void requireFinite(const at::Tensor& values, const std::string& source);

/// The values of `tensor` in row order.
std::vector<float> valuesOf(const at::Tensor& tensor);

/// A map as libtorch's picture operations want it, [1, channels, height, width], and back. Neither copies.
at::Tensor toBatch(const at::Tensor& map);
at::Tensor fromBatch(const at::Tensor& batch);

/// [height, width, channels] to [height / side, width / side, side * side, channels].
at::Tensor foldTiles(const at::Tensor& map, int64_t side);
/// The inverse. The last two axes may also be one.
at::Tensor unfoldTiles(const at::Tensor& tiles, int64_t side);

}  // namespace restage::inference
