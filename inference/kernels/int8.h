#pragma once

#include <ATen/core/Tensor.h>

namespace restage::inference::kernels {

/// A matrix whose rows have been turned and then rounded to 8 bits. The turn is a Hadamard transform in
/// groups, which spreads an outlier over its group and leaves the products of two such rows as they were.
struct Int8 {
  at::Tensor values;
  at::Tensor scales;  ///< One for each row; NaN for a row that is not finite.
};

/// Whether a layer of this size can be quantised, and is large enough to gain from it.
bool canQuantise(int64_t in, int64_t out);

Int8 quantise(const at::Tensor& matrix);

/// `x` times the transpose of `weight`, plus `bias` if that is defined, in fp32 or bf16.
at::Tensor product(const Int8& x, const Int8& weight, const at::Tensor& bias, at::ScalarType type);

}  // namespace restage::inference::kernels
