#pragma once

#include "inference/diffusion/conveyor.h"

namespace restage::inference {

/// A prompt's features.
struct Text {
  at::Tensor tokens;  ///< [tokens, width] in fp32.
  at::Tensor pooled;  ///< [1, width], where the backbone has one.
};

/// What differs between the passes of one step.
struct Prompted {
  at::Tensor text;
  at::Tensor rope;
  std::span<Remembered> remembered;  ///< For each block, or empty.
};

/// The diffusion transformer of every backbone.
struct Transformer {
  /// Everything that depends on the noise level alone, for all `sigmas` at once and then for no noise. These
  /// layers are a third of some backbones, and are not needed again.
  Modulations modulations(const std::vector<float>& sigmas, double guidance, const Text& text,
                          const Pulse& pulse) const;

  /// The velocity of the first `targetTokens` of `latents` at `step`, for each prompt. The prompts pass each
  /// block together, so that it is fetched once.
  std::vector<at::Tensor> operator()(const at::Tensor& latents, int64_t targetTokens,
                                     std::span<const Prompted> prompts, const Modulations& modulations,
                                     int step, const Pulse& pulse);

  /// What a pass does before its blocks, and after them.
  Sequence enter(const at::Tensor& latents, int64_t targetTokens, const Prompted& prompt,
                 const Modulations& modulations, int step) const;
  at::Tensor leave(const Sequence& sequence, const Modulations& modulations) const;

  bool embedsGuidance() const { return guidanceIn.has_value(); }
  bool shedBlocks() { return blocks.shed(); }

  Linear pictureIn;
  std::optional<RmsNorm> textNorm;
  Linear textIn;
  FeedForward timeIn;
  std::optional<FeedForward> guidanceIn;
  std::optional<FeedForward> pooledIn;
  std::vector<Linear> modulationLayers;
  Conveyor blocks;
  Linear finalModulation;  ///< Scale, then shift.
  Linear pictureOut;
  bool cleanReferences = false;  ///< Whether they are modulated as free of noise.
};

}  // namespace restage::inference
