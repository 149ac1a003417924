#pragma once

#include "inference/layers/basic.h"

namespace restage::inference {

/// The layers of a block that one kind of token passes through.
struct Branch {
  Linear query, key, value;
  RmsNorm queryNorm, keyNorm;
  /// Without it, attention and the feed-forward run side by side, and `mlp.down` takes both.
  std::optional<Linear> out;
  FeedForward mlp;
  /// Which of the transformer's modulations it takes: shift, scale and gate, for each of its one or two
  /// parts.
  size_t modulation = 0;
};

/// For each modulation layer, [times, outputs].
using Modulations = std::vector<at::Tensor>;

/// The tokens of one pass: the text, then the target, then the references.
struct Sequence {
  at::Tensor x;  ///< [tokens, width] in fp32.
  at::Tensor rope;
  int64_t textTokens = 0;
  int64_t targetTokens = 0;
  int64_t time = 0;           ///< The row of the modulations for the text and the target.
  int64_t referenceTime = 0;  ///< That for the references.
};

/// One block's keys and values for tokens that some passes leave out.
struct Remembered {
  at::Tensor tokens;  ///< If defined, the next pass has all tokens, and keeps these. Otherwise it lacks them.
  at::Tensor keys;
  at::Tensor values;
};

/// Joint attention over all tokens, with one branch for all of them or two: the text's and the pictures'.
struct Block {
  /// Changes `sequence.x` in place; if `last`, only the target's tokens.
  void apply(const Sequence& sequence, const Modulations& modulations, bool last,
             Remembered* remembered = nullptr) const;

  std::vector<Linear*> layers();

  std::vector<Branch> branches;
};

/// The layer norm of `x`, times one plus `scale`, plus `shift`, in `type`.
at::Tensor modulated(const at::Tensor& x, const at::Tensor& shift, const at::Tensor& scale,
                     at::ScalarType type);

}  // namespace restage::inference
