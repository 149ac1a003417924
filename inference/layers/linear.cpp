#include "inference/layers/linear.h"

#include <ATen/ops/linear.h>

#include "inference/device.h"
#include "inference/kernels/fixed_layers.h"
#include "inference/kernels/lanes.h"
#include "inference/weights/mapping.h"

namespace restage::inference {
namespace {

/// The tokens that int8 is tried on, and the mean relative error of their results that it may have.
/// Rounding normally distributed values gives 0.012.
constexpr int64_t trialTokens = 32;
constexpr double mostInt8Error = 0.025;

/// The same for fixed point: what rounding to bf16 gives.
constexpr double mostFixedError = 0.004;

at::Tensor trialOf(const at::Tensor& rows) {
  return rows.slice(0, 0, std::nullopt, std::max<int64_t>(1, rows.size(0) / trialTokens));
}

double meanErrorOf(const at::Tensor& rough, const at::Tensor& exact) {
  return rough.sub(exact).norm(2, {1}).div(exact.norm(2, {1}).clamp_min(1e-20)).mean().item<double>();
}

/// A huge channel that the layer ignores would drown the others. A corner of the product is cheap enough to
/// try on every input.
bool suitsFixedPoint(const at::Tensor& tokens, const at::Tensor& weight) {
  const at::Tensor sample = trialOf(tokens),
                   some = trialOf(weight).slice(0, 0, kernels::lanes).to(at::kFloat);
  return meanErrorOf(kernels::fixedProduct(sample, some, {}), sample.mm(some.t())) <= mostFixedError;
}

}  // namespace

at::Tensor forProduct(const at::Tensor& x) {
  return x.defined() && x.is_cpu() && x.scalar_type() == at::kBFloat16 && !usesBf16() ? x.to(at::kFloat) : x;
}

const at::Tensor& Operand::as(at::ScalarType type) const {
  if (!converted_.defined() || converted_.scalar_type() != type) converted_ = values_.to(type).contiguous();
  return converted_;
}

const kernels::Int8& Operand::quantised() const {
  if (!quantised_) quantised_ = kernels::quantise(values_.reshape({-1, values_.size(-1)}));
  return *quantised_;
}

Linear::Linear(const Weights& weights, int64_t in, int64_t out, Bias biased)
    : weight(weights.takeMatrix(out, in)),
      bias(biased == Bias::with ? weights.take("bias", {out}) : at::Tensor()),
      type(weights.computeType()),
      fixedPoint(weights.fixedPoint()),
      device_(weights.device()),
      streams_(weights.streams()),
      update_(weights.takeUpdate(out, in)) {
  if (weights.quantises() && kernels::canQuantise(in, out))
    verdict_ = std::make_shared<std::atomic<Verdict>>(Verdict::untried);
}

Linear::Linear(at::Tensor matrix, at::Tensor offset, at::ScalarType computeType, bool fixed)
    : weight(std::move(matrix)),
      bias(std::move(offset)),
      type(computeType),
      fixedPoint(fixed),
      device_(weight.device()) {}

Linear Linear::pointwise(const Weights& weights, int64_t in, int64_t out) {
  return {weights.take("weight", {out, in, 1, 1}).flatten(1), weights.take("bias", {out}),
          weights.computeType(), weights.fixedPoint()};
}

Linear Linear::tiling(const Weights& weights, int64_t in, int64_t out, int64_t side) {
  return {weights.take("weight", {in, out, side, side}).permute({2, 3, 1, 0}).reshape({-1, in}),
          weights.take("bias", {out}).repeat({side * side}), weights.computeType(), weights.fixedPoint()};
}

at::Tensor Linear::operator()(const Operand& x) const {
  if (!quantises()) return exactly(x.as(type));
  const kernels::Int8 quantised = quantisedMatrix();
  if (*verdict_ == Verdict::untried) *verdict_ = tried(x.values(), quantised);
  if (!quantises()) return exactly(x.as(type));
  std::vector<int64_t> shape = x.values().sizes().vec();
  shape.back() = weight.size(0);
  return kernels::product(x.quantised(), quantised, bias, type).view(shape);
}

Linear Linear::then(const Linear& next) const {
  return {next.weight.mm(weight), next.bias.addmv(next.weight, bias), type, fixedPoint};
}

Linear Linear::outputs(int64_t first, int64_t count) const {
  Linear part = *this;
  part.weight = weight.narrow(0, first, count);
  if (bias.defined()) part.bias = bias.narrow(0, first, count);
  if (update_) part.update_->up = update_->up.narrow(0, first, count);
  part.verdict_ = verdict_ && kernels::canQuantise(weight.size(1), count)
                      ? std::make_shared<std::atomic<Verdict>>(Verdict::untried)
                      : nullptr;
  return part;
}

Linear Linear::loaded() const {
  Linear same = *this;
  if (quantises()) {
    same.quantised_ = quantisedMatrix();
  } else if (merges() || !fixedPoint) {
    same.weight = matrix();
    if (merges()) same.update_.reset();
    if (!same.weight.is_same(weight)) letGo(weight);
  }
  return same;
}

at::Tensor Linear::matrix() const {
  const auto placed = [&](const at::Tensor& stored) { return stored.to(device_).to(type); };
  if (!merges()) return placed(weight);
  return placed(weight).addmm(placed(update_->up), placed(update_->down), 1, update_->scale);
}

at::Tensor Linear::exactly(const at::Tensor& x) const {
  const int64_t in = x.size(-1);
  at::Tensor result;
  if (fixedPoint && kernels::gainsInFixed(x.numel() / in, in, weight.size(0)) &&
      suitsFixedPoint(x.view({-1, in}), weight)) {
    result = kernels::fixedProduct(x.view({-1, in}), merges() ? matrix() : weight, bias);
    result = x.dim() == 2 ? result : result.unflatten(0, x.sizes().slice(0, x.dim() - 1));
  } else {
    result =
        at::linear(forProduct(x), forProduct(matrix()), forProduct(bias.defined() ? bias.to(type) : bias))
            .to(type);
  }
  if (streams_) letGo(weight);
  if (!update_ || merges()) return result;
  return result +
         at::linear(at::linear(x.to(at::kFloat), update_->down), update_->up).mul(update_->scale).to(type);
}

kernels::Int8 Linear::quantisedMatrix() const {
  if (quantised_) return *quantised_;
  kernels::Int8 quantised = kernels::quantise(update_ ? matrix() : weight);
  // The check is about to read it again.
  if (streams_ && *verdict_ != Verdict::untried) letGo(weight);
  return quantised;
}

Linear::Verdict Linear::tried(const at::Tensor& x, const kernels::Int8& quantised) const {
  const at::Tensor sample = trialOf(x.reshape({-1, x.size(-1)})).to(type).contiguous();
  const at::Tensor exact = exactly(sample).to(at::kFloat);
  const at::Tensor rough = kernels::product(kernels::quantise(sample), quantised, bias, at::kFloat);
  return meanErrorOf(rough, exact) <= mostInt8Error ? Verdict::passed : Verdict::failed;
}

}  // namespace restage::inference
