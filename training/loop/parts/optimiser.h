#pragma once

#include <ATen/core/Tensor.h>

#include "training/loop/trainer.h"

namespace restage::training {

/// All that changes in a run, by name, so that it can be saved as a whole.
struct Memory {
  std::map<std::string, at::Tensor> tensors;
  std::map<std::string, double> numbers;
};

/// Changes `values` by one step of AdamW, or of Prodigy (Mishchenko and Defazio) with bias correction and
/// safeguarded warm-up. An empty `memory` starts afresh.
void optimise(Method method, const at::Tensor& values, const at::Tensor& gradient, double rate, double decay,
              Memory& memory);

}  // namespace restage::training
