#include "training/loop/parts/optimiser.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/zeros_like.h>

namespace restage::training {
namespace {

constexpr double beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8;
/// Prodigy's first guess at the distance to the solution.
constexpr double firstDistance = 1e-6;

at::Tensor average(Memory& memory, const std::string& name, const at::Tensor& like) {
  at::Tensor& tensor = memory.tensors[name];
  if (!tensor.defined()) tensor = at::zeros_like(like);
  return tensor;
}

/// Raises the estimate of the distance by how well the gradients agree with the way travelled.
void estimateDistance(const at::Tensor& values, const at::Tensor& gradient, double stride, Memory& memory) {
  const double beta3 = std::sqrt(beta2);
  double& distance = memory.numbers["distance"];
  const double growth = distance / firstDistance;
  const at::Tensor& origin = memory.tensors.try_emplace("origin", values.clone()).first->second;
  double& agreement = memory.numbers["agreement"];
  agreement =
      beta3 * agreement + growth * stride * (gradient * (origin - values)).sum(at::kDouble).item<double>();
  const at::Tensor drift = average(memory, "drift", values).mul_(beta3).add_(gradient, growth * distance);
  if (const auto length = drift.abs().sum(at::kDouble).item<double>(); length > 0)
    distance = std::max(distance, agreement / length);
}

}  // namespace

void optimise(Method method, const at::Tensor& values, const at::Tensor& gradient, double rate, double decay,
              Memory& memory) {
  const double updates = ++memory.numbers["updates"];
  const double settled = std::sqrt(1 - std::pow(beta2, updates)),
               correction = settled / (1 - std::pow(beta1, updates));
  const double scale =
      method == Method::adamW ? 1 : memory.numbers.try_emplace("distance", firstDistance).first->second;
  const at::Tensor mean = average(memory, "mean", values).mul_(beta1).add_(gradient, scale * (1 - beta1));
  const at::Tensor square =
      average(memory, "square", values).mul_(beta2).addcmul_(gradient, gradient, scale * scale * (1 - beta2));
  const double stride = scale * rate * correction;
  if (method == Method::prodigy) estimateDistance(values, gradient, stride, memory);
  const double floor = epsilon * (method == Method::adamW ? settled : memory.numbers["distance"]);
  values.mul_(1 - decay * (method == Method::adamW ? rate : stride))
      .addcdiv_(mean, square.sqrt().add_(floor), -stride);
}

}  // namespace restage::training
