#include "inference/layers/rope.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/view_as_complex.h>
#include <ATen/ops/view_as_real.h>

namespace restage::inference {

at::Tensor ropeTable(const at::Tensor& positions, at::IntArrayRef widths, double theta) {
  std::vector<at::Tensor> angles;
  for (const int64_t width : widths) {
    const at::Tensor speeds =
        at::arange(0, width, 2, at::kDouble).mul_(-std::log(theta) / static_cast<double>(width)).exp_();
    angles.push_back(positions.select(1, std::ssize(angles)).to(at::kDouble).outer(speeds));
  }
  const at::Tensor all = at::cat(angles, 1);
  return at::stack({all.cos(), all.sin()}, 2).to(at::kFloat);
}

at::Tensor turnedInPairs(const at::Tensor& x, const at::Tensor& table) {
  const at::Tensor pairs = at::view_as_complex(x.to(at::kFloat).contiguous().unflatten(2, {-1, 2}));
  return at::view_as_real(pairs.mul(at::view_as_complex(table).unsqueeze(1))).flatten(2);
}

at::Tensor turnedInHalves(const at::Tensor& x, const at::Tensor& table) {
  const at::Tensor paired = x.unflatten(2, {2, -1}).transpose(2, 3).flatten(2);
  return turnedInPairs(paired, table).unflatten(2, {-1, 2}).transpose(2, 3).flatten(2);
}

}  // namespace restage::inference
