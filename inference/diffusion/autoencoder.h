#pragma once

#include "inference/diffusion.h"
#include "inference/layers/attention.h"

namespace restage::inference {

/// Between pictures and the transformer's latents: maps of [rows, columns, channels] in fp32, in which each
/// token packs two by two cells.
struct Autoencoder {
  /// The mean of the posterior.
  at::Tensor encode(const Picture& picture, const Pulse& pulse) const;
  /// Colours from -1 to 1.
  at::Tensor decode(const at::Tensor& latents, const Pulse& pulse) const;

  /// The side of a token in pixels.
  int64_t cell() const { return int64_t{2} << halvings; }

  std::vector<Layer> encoder;
  std::vector<Layer> decoder;
  int64_t halvings = 0;
  at::Tensor mean;  ///< For each channel of a token.
  at::Tensor deviation;
};

at::Tensor packed(const at::Tensor& cells);
at::Tensor unpacked(const at::Tensor& tokens);

/// Between a picture and a map of colours from -1 to 1.
at::Tensor mapOf(const Picture& picture, at::Device device);
Picture pictureOf(const at::Tensor& map);

/// The pieces that all autoencoders are made of. Each convolution comes after its norm and a SiLU.
Layer activatedConv(Layer norm, Conv conv);
Layer residualLayer(Layer first, Layer second, std::optional<Conv> shortcut);
Layer attentionLayer(Layer norm, Attention attention);
Layer halvingLayer(const Weights& conv, int64_t width);
Layer doublingLayer(const Weights& conv, int64_t in, int64_t out);

}  // namespace restage::inference
