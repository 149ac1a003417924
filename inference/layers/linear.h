#pragma once

#include <ATen/TensorOperators.h>

#include <atomic>

#include "inference/kernels/int8.h"
#include "inference/weights/weights.h"

namespace restage::inference {

/// `x` as a product should take it. On a CPU without instructions for bf16 that is fp32, which gives the same
/// sums ten times as fast as their emulation.
at::Tensor forProduct(const at::Tensor& x);

/// An input that several layers share, so that it is converted for them once.
class Operand {
 public:
  Operand(at::Tensor values) : values_(std::move(values)) {}

  const at::Tensor& values() const { return values_; }
  const at::Tensor& as(at::ScalarType type) const;
  const kernels::Int8& quantised() const;

 private:
  at::Tensor values_;
  mutable at::Tensor converted_;
  mutable std::optional<kernels::Int8> quantised_;
};

enum class Bias { with, without };

/// A product over the last axis. The result has the compute type.
class Linear {
 public:
  Linear(const Weights& weights, int64_t in, int64_t out, Bias biased = Bias::with);
  Linear(at::Tensor matrix, at::Tensor offset, at::ScalarType computeType, bool fixed = false);

  /// From a 1x1 convolution.
  static Linear pointwise(const Weights& weights, int64_t in, int64_t out);
  /// From a transposed convolution whose stride is its `side`. Each input pixel gives a tile of
  /// [side, side, out] channels, which unfoldTiles lays out.
  static Linear tiling(const Weights& weights, int64_t in, int64_t out, int64_t side);

  at::Tensor operator()(const Operand& x) const;
  /// One layer that does this one and then `next`. Both have a bias and no LoRA.
  Linear then(const Linear& next) const;
  /// The layer that gives only `count` of the outputs.
  Linear outputs(int64_t first, int64_t count) const;

  /// The same layer holding its matrix as products need it: on the device, merged with its LoRA, quantised.
  Linear loaded() const;
  /// Whether products are in int8: the precision asks for it, and no check has spoken against it.
  bool quantises() const { return verdict_ && *verdict_ != Verdict::failed; }

  at::Tensor weight;
  at::Tensor bias;  ///< May be undefined.
  at::ScalarType type;
  bool fixedPoint;  ///< As Weights::fixedPoint.

 private:
  enum class Verdict { untried, passed, failed };

  /// A LoRA that is being trained stays apart from the matrix.
  bool merges() const { return update_ && !update_->down.requires_grad(); }
  at::Tensor matrix() const;
  at::Tensor exactly(const at::Tensor& x) const;
  kernels::Int8 quantisedMatrix() const;
  Verdict tried(const at::Tensor& x, const kernels::Int8& quantised) const;

  at::Device device_;
  bool streams_ = false;
  std::optional<LowRank> update_;
  std::optional<kernels::Int8> quantised_;
  std::shared_ptr<std::atomic<Verdict>> verdict_;  ///< Shared with its loaded copies. Null without int8.
};

}  // namespace restage::inference
