#pragma once

#include "inference/backbones/backbone.h"

namespace restage::inference {

/// What one step saw and gave, for the prompt.
struct Step {
  int index = 0;
  at::Tensor sigmas;    ///< Of all steps.
  at::Tensor latents;   ///< [tokens of all streams, target first; channels]
  at::Tensor rope;      ///< [text then picture tokens; pairs; cos and sin]
  at::Tensor velocity;  ///< [target tokens, channels], before guidance.
  at::Tensor goal;      ///< The clean latents that the guided velocity points to, as a map.
};

/// Whether `rope` is warped at that step and noise level.
bool isWarped(const RopeEdit& rope, int step, float sigma);

/// Euler's method along the flow, from `noise` at the first of `sigmas` down to none.
at::Tensor followFlow(at::Tensor noise, const std::vector<float>& sigmas,
                      const std::function<at::Tensor(const at::Tensor& x, int step)>& velocityAt);

/// That for a backbone. `texts` holds the prompt and, for true guidance, the empty one.
/// `references` and the result are maps of latents.
at::Tensor sample(Backbone& backbone, const Request& request, std::span<const Text> texts,
                  std::span<const at::Tensor> references, const Pulse& pulse,
                  const std::function<void(const Step&)>& observe);

}  // namespace restage::inference
