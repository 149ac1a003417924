#pragma once

#include "inference/layers/vit_block.h"

namespace restage::inference {

/// The DINOv2 backbone in its authors' layout, without registers.
class Dinov2 {
 public:
  static constexpr int64_t patch = 14;

  /// `name` is that of torch.hub, such as dinov2_vits14.
  Dinov2(const Weights& weights, const std::string& name);

  int64_t width() const { return width_; }

  /// The normalised tokens after each of the blocks `taps`, the class token first. The sides of the
  /// normalised `picture` are multiples of `patch`.
  std::vector<at::Tensor> operator()(const at::Tensor& picture, const std::vector<int64_t>& taps,
                                     const Pulse& pulse) const;

 private:
  struct Size;
  Dinov2(const Weights& weights, const Size& size);

  at::Tensor positionsFor(int64_t rows, int64_t columns) const;

  int64_t width_;
  Conv patches_;
  at::Tensor classToken_;
  at::Tensor positions_;
  std::vector<VitBlock> blocks_;
  LayerNorm norm_;
};

}  // namespace restage::inference
