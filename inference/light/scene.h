#pragma once

#include <ATen/core/Tensor.h>

#include "inference/relighter.h"

namespace restage::inference {

/// A LightRequest as tensors. Maps are [channels, height, width].
struct LightScene {
  static LightScene of(const LightRequest& request, at::Device device);

  at::Tensor clue(int first, int count = 1) const { return clues.narrow(0, first, count); }

  at::Tensor clues;
  at::Tensor summary;
  RopeEdit rope;
};

/// Ways in which a draft's light is often wrong, each as the ratio that would put it right. The network says
/// how much of each to take, and where, which needs far fewer pairs than drawing them would.
struct Remedies {
  static constexpr int64_t count = 9;

  explicit Remedies(const LightScene& scene);

  /// The ground's ratio for [count, height, width] `shares`.
  at::Tensor mixed(const at::Tensor& shares) const;

  at::Tensor coloured;  ///< [remedies, 3, height, width]
  at::Tensor grey;      ///< [remedies, height, width]
  at::Tensor reach;     ///< From 1 where the edit can change the light to 0 far from it.
};

/// `map` at half the size.
at::Tensor halved(const at::Tensor& map);
/// `map` at the size of `like`.
at::Tensor enlarged(const at::Tensor& map, const at::Tensor& like);

}  // namespace restage::inference
