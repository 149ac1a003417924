#pragma once

#include "inference/diffusion/positions.h"
#include "inference/diffusion/schedule.h"
#include "inference/diffusion/transformer.h"
#include "inference/light/scene.h"

namespace restage::inference {

/// The shared transformer between two small stacks of convolutions, which stand where a VAE would.
class LightNetwork {
 public:
  static constexpr int64_t channels = 6;
  /// The flow's latents are the ratios times this.
  static constexpr double latentScale = 2;
  /// Light is faint beside the noise at every level, so a result stays near the likeliest one.
  static inline const Schedule schedule{6.0};

  explicit LightNetwork(const Weights& weights);

  /// The clean latents that `x`, at the noise level `sigma`, is heading for.
  at::Tensor goal(const LightScene& scene, const at::Tensor& x, float sigma, bool warped);

  /// Ratios, sampled from noise. `observe` is given each step's.
  at::Tensor sample(const LightScene& scene, int steps, uint64_t seed,
                    const std::function<void(const at::Tensor&, int step)>& observe);

 private:
  struct Level {
    Conv mix, down;  ///< On the way in, to the next coarser level.
    Linear narrow;   ///< On the way out, from that one.
    Conv join;
  };

  Linear in_;
  std::vector<Level> levels_;
  Linear photoIn_;
  Transformer transformer_;
  Linear out_;
};

}  // namespace restage::inference
