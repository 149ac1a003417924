#pragma once

#include "inference/layers/linear.h"
#include "inference/weights/config.h"

namespace restage::inference {

enum class Activation { gelu, tanhGelu, sigmoidGelu, silu, relu };

/// The one that a config of transformers names under `key`.
Activation activationOf(const Config& config, const std::string& key);

/// Changes `x` in place.
at::Tensor activated(at::Tensor x, Activation activation);

/// Two linear layers with an activation between them. With a `gate`, that is activated and multiplies `up`.
struct FeedForward {
  at::Tensor hidden(const Operand& x) const;
  at::Tensor operator()(const Operand& x) const { return down(hidden(x)); }

  Linear up;
  Linear down;
  Activation activation = Activation::gelu;
  std::optional<Linear> gate;
};

}  // namespace restage::inference
