#include "inference/layers/attention.h"

#include <ATen/ops/scaled_dot_product_attention.h>

namespace restage::inference {

at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                  int64_t heads) {
  const auto split = [heads](const at::Tensor& x) { return x.unflatten(2, {heads, -1}).transpose(1, 2); };
  return at::scaled_dot_product_attention(split(queries), split(keys), split(values))
      .transpose(1, 2)
      .flatten(2);
}

at::Tensor Attention::operator()(const at::Tensor& queries, const at::Tensor& keys,
                                 const at::Tensor& values) const {
  return output(attend(query(queries).unsqueeze(0), key(keys).unsqueeze(0), value(values).unsqueeze(0), heads)
                    .squeeze(0));
}

}  // namespace restage::inference
