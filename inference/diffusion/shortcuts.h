#pragma once

#include "inference/diffusion.h"
#include "inference/diffusion/transformer.h"

namespace restage::inference {

/// The approximate savings of a fast run. Between full passes, the references keep their keys and values. In
/// a long run so do the target's tokens outside the edit, which also keep their velocity, and every other
/// step of the middle part repeats the one before it.
class Shortcuts {
 public:
  /// All three must outlive it.
  Shortcuts(Transformer& transformer, const Modulations& modulations, const Request& request)
      : transformer_(transformer), modulations_(modulations), request_(request) {}

  /// As the transformer's own call. `changed` says that the prompts' tables differ from the last step's.
  std::vector<at::Tensor> operator()(const at::Tensor& latents, int64_t targetTokens,
                                     std::vector<Prompted> prompts, int step, bool changed,
                                     const Pulse& pulse);

 private:
  Transformer& transformer_;
  const Modulations& modulations_;
  const Request& request_;
  int lastFull_ = 0;
  at::Tensor live_;  ///< The target's tokens that every pass has.
  std::vector<std::vector<Remembered>> remembered_;
  std::vector<at::Tensor> velocities_;
};

}  // namespace restage::inference
