#include "inference/diffusion/preview.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/linalg_solve.h>

#include "inference/diffusion/autoencoder.h"

namespace restage::inference {
namespace {

/// Per sample. It keeps a plain picture, whose latents hardly vary, from giving a wild map.
constexpr double ridge = 1e-3;

/// A row for each cell of the latents before they were packed, with a 1 for the bias.
at::Tensor samplesOf(const at::Tensor& latents) {
  return at::constant_pad_nd(unpacked(latents.cpu()), {0, 1}, 1).to(at::kDouble);
}

}  // namespace

Previewer::Previewer(const Picture& picture, const at::Tensor& latents) {
  const at::Tensor cells = samplesOf(latents), samples = cells.flatten(0, 1);
  const at::Tensor colours = foldTiles(mapOf(picture, at::kCPU), picture.height / cells.size(0))
                                 .mean(2)
                                 .flatten(0, 1)
                                 .to(at::kDouble);
  const at::Tensor moments = samples.t().mm(samples);
  moments.diagonal().add_(ridge * static_cast<double>(samples.size(0)));
  map_ = at::linalg_solve(moments, samples.t().mm(colours));
}

Picture Previewer::operator()(const at::Tensor& latents) const {
  return pictureOf(samplesOf(latents).matmul(map_));
}

}  // namespace restage::inference
