#pragma once

#include <ATen/core/Tensor.h>

/// The steps between a transformer's products. Matrices are [tokens, width] in fp32 or bf16; vectors and
/// tables are in fp32.
namespace restage::inference::kernels {

/// Whether these functions take `x`: it is on the CPU, contiguous, and a whole number of vectors wide. They
/// record no gradients, so they take nothing while those are on.
bool fits(const at::Tensor& x);

/// x * sigmoid(x * (linear + cubic * x * x))
struct Swish {
  float linear = 1;
  float cubic = 0;
};

/// In place, times `factor` if that is defined. Both may have more axes.
void activate(const at::Tensor& x, Swish swish, const at::Tensor& factor);

/// Writes the layer norm of `x`, times `gain`, plus `shift`.
void normalise(const at::Tensor& x, const at::Tensor& gain, const at::Tensor& shift, double epsilon,
               const at::Tensor& result);

/// x += gate * change
void addGated(const at::Tensor& x, const at::Tensor& gate, const at::Tensor& change);

/// Writes the RMS norm of each head of `x`, times `gain`, turned in pairs by the rotary `table`.
void normaliseAndTurn(const at::Tensor& x, const at::Tensor& gain, double epsilon, const at::Tensor& table,
                      const at::Tensor& result);

}  // namespace restage::inference::kernels
