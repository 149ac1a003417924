#pragma once

#include <ATen/core/Tensor.h>

namespace restage::inference {

/// The rotary table, [tokens, pairs, cos and sin] in fp32, for `positions` of [tokens, axes], which may be
/// fractional. Each axis turns as many channels of a head as `widths` says.
at::Tensor ropeTable(const at::Tensor& positions, at::IntArrayRef widths, double theta);

/// `x`, [tokens, heads, head width], turned by `table`, in fp32. Neighbouring channels form the pairs.
at::Tensor turnedInPairs(const at::Tensor& x, const at::Tensor& table);

/// The same where the first half of the channels pairs with the second.
at::Tensor turnedInHalves(const at::Tensor& x, const at::Tensor& table);

}  // namespace restage::inference
