#pragma once

#include "inference/layers/basic.h"
#include "inference/sam.h"
#include "inference/weights/config.h"

namespace restage::inference {

/// Turns points and masks into what SAM's decoder reads.
class PromptEncoder {
 public:
  /// `weights` is the whole checkpoint.
  PromptEncoder(const Weights& weights, const Config& config);

  /// One token for each point, and one that closes the list.
  at::Tensor tokens(std::span<const Sam::Point> points) const;

  /// What is added to the picture's tokens for the `logits` of an earlier mask, which may be empty.
  at::Tensor maskTerm(std::span<const float> logits) const;

  /// The position code of each of the picture's tokens.
  const at::Tensor& gridPositions() const { return gridPositions_; }
  int64_t maskSide() const { return 4 * grid_; }

 private:
  PromptEncoder(const Weights& own, const Config& config, int64_t width, int64_t channels, double epsilon);

  int64_t side_;
  int64_t grid_;
  at::Tensor frequencies_;
  at::Tensor labels_;
  at::Tensor closing_;
  at::Tensor noMask_;
  at::Tensor gridPositions_;
  Conv firstShrink_;
  LayerNorm firstNorm_;
  Conv secondShrink_;
  LayerNorm secondNorm_;
  Linear widen_;
};

}  // namespace restage::inference
