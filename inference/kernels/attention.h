#pragma once

#include <ATen/core/Tensor.h>

namespace restage::inference::kernels {

/// Whether `attend` takes these: long sequences in bf16, on a CPU for which oneDNN has its small products.
bool canAttend(const at::Tensor& queries, const at::Tensor& keys, int64_t heads);

/// As inference::attend, a tile of scores at a time, so that they never leave the cache.
at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values, int64_t heads);

}  // namespace restage::inference::kernels
