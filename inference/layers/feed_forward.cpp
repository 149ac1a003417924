#include "inference/layers/feed_forward.h"

#include <ATen/ops/gelu.h>
#include <ATen/ops/silu.h>

#include "inference/kernels/rows.h"

namespace restage::inference {
namespace {

constexpr float sigmoidGeluSlope = 1.702F;

/// The activations that are x * sigmoid(x * (linear + cubic * x * x)).
std::optional<kernels::Swish> swishOf(Activation activation) {
  constexpr float tanhSlope = 1.5957691216F;  // 2 * sqrt(2 / pi), since (1 + tanh u) / 2 = sigmoid(2 u).
  switch (activation) {
    case Activation::tanhGelu:
      return kernels::Swish{tanhSlope, tanhSlope * 0.044715F};
    case Activation::sigmoidGelu:
      return kernels::Swish{sigmoidGeluSlope};
    case Activation::silu:
      return kernels::Swish{1};
    default:
      return std::nullopt;
  }
}

}  // namespace

Activation activationOf(const Config& config, const std::string& key) {
  static const std::map<std::string, Activation> named = {{"gelu", Activation::gelu},
                                                          {"gelu_new", Activation::tanhGelu},
                                                          {"gelu_pytorch_tanh", Activation::tanhGelu},
                                                          {"quick_gelu", Activation::sigmoidGelu},
                                                          {"silu", Activation::silu},
                                                          {"relu", Activation::relu}};
  const auto found = named.find(config.text(key));
  if (found == named.end()) config.refuse("its " + key + " is unknown");
  return found->second;
}

at::Tensor activated(at::Tensor x, Activation activation) {
  switch (activation) {
    case Activation::gelu:
      return at::gelu_(x);
    case Activation::tanhGelu:
      return at::gelu_(x, "tanh");
    case Activation::sigmoidGelu:
      return x.mul_(x.mul(sigmoidGeluSlope).sigmoid_());
    case Activation::silu:
      return at::silu_(x);
    default:
      return x.relu_();
  }
}

at::Tensor FeedForward::hidden(const Operand& x) const {
  at::Tensor result = gate ? (*gate)(x) : up(x);
  const at::Tensor factor = gate ? up(x) : at::Tensor();
  if (const auto swish = swishOf(activation); swish && kernels::fits(result)) {
    kernels::activate(result, *swish, factor);
    return result;
  }
  return gate ? activated(result, activation).mul_(factor) : activated(result, activation);
}

}  // namespace restage::inference
