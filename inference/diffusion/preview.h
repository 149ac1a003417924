#pragma once

#include <ATen/core/Tensor.h>

#include "inference/diffusion.h"

namespace restage::inference {

/// Turns latents into a rough picture with two pixels to a token's side, without the decoder.
class Previewer {
 public:
  /// Fits a linear map from the `latents` of `picture` to its colours.
  Previewer(const Picture& picture, const at::Tensor& latents);
  Picture operator()(const at::Tensor& latents) const;

 private:
  at::Tensor map_;
};

}  // namespace restage::inference
