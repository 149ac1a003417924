#pragma once

#include <ATen/core/Tensor.h>

/// Whole layers on the products of fixed.h. They take fp32 or bf16 on the CPU, and give fp32.
namespace restage::inference::kernels {

/// Whether they take, and gain on, so many tokens or pixels with `in` channels that become `out`.
bool gainsInFixed(int64_t tokens, int64_t in, int64_t out);

/// `x` [tokens, in] times the transpose of `weight` [out, in], plus `bias` if that is defined.
at::Tensor fixedProduct(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias);

/// A convolution with a stride of one, on a map [height, width, in] that is padded with zeros.
at::Tensor fixedConvolution(const at::Tensor& map, const at::Tensor& weight, const at::Tensor& bias,
                            int64_t padding);

/// As inference::attend, a tile of scores at a time.
at::Tensor fixedAttention(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                          int64_t heads);

}  // namespace restage::inference::kernels
