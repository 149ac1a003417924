#pragma once

#include "inference/diffusion/autoencoder.h"

namespace restage::inference {

/// diffusers' AutoencoderKL or AutoencoderKLFlux2.
Autoencoder loadKlAutoencoder(const Config& config, const Weights& weights);

/// diffusers' AutoencoderKLQwenImage, which is made for video, on one frame.
Autoencoder loadCausalAutoencoder(const Config& config, const Weights& weights);

}  // namespace restage::inference
