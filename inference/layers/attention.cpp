#include "inference/layers/attention.h"

#include <ATen/ops/scaled_dot_product_attention.h>
#include <c10/core/GradMode.h>

#include "inference/device.h"
#include "inference/kernels/attention.h"
#include "inference/kernels/fixed_layers.h"

namespace restage::inference {

namespace {

constexpr int64_t scoresInCache = 1 << 20;

/// On [batch * heads, tokens, head width], a cache's worth of scores at a time.
at::Tensor attendByProducts(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values) {
  const int64_t rows = std::clamp<int64_t>(scoresInCache / keys.size(1), 1, queries.size(1));
  const int64_t group = std::max<int64_t>(1, scoresInCache / (rows * keys.size(1)));
  at::Tensor result = queries.new_empty({queries.size(0), queries.size(1), values.size(2)});
  for (int64_t first = 0; first < queries.size(0); first += group) {
    const auto grouped = [&](const at::Tensor& x) { return x.slice(0, first, first + group); };
    for (int64_t row = 0; row < queries.size(1); row += rows) {
      const auto chunk = [&](const at::Tensor& x) { return grouped(x).slice(1, row, row + rows); };
      const at::Tensor scores = chunk(queries).bmm(grouped(keys).transpose(1, 2));
      chunk(result).copy_(scores.softmax(-1).bmm(grouped(values)));
    }
  }
  return result;
}

}  // namespace

at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values, int64_t heads,
                  bool fixedPoint, const at::Tensor& bias) {
  const auto split = [heads](const at::Tensor& x) { return x.unflatten(2, {heads, -1}).transpose(1, 2); };
  const auto join = [](const at::Tensor& x) { return x.transpose(1, 2).flatten(2); };
  if (bias.defined()) {
    const at::ScalarType type = queries.is_cpu() ? at::kFloat : queries.scalar_type();
    return join(at::scaled_dot_product_attention(split(queries).to(type), split(keys).to(type),
                                                 split(values).to(type), bias.to(type)));
  }
  const int64_t width = queries.size(2) / heads;
  if (fixedPoint && kernels::gainsInFixed(std::min(queries.size(1), keys.size(1) / 2), width, width))
    return kernels::fixedAttention(queries, keys, values, heads);
  const bool learns = c10::GradMode::is_enabled();
  if (!learns && kernels::canAttend(queries, keys, heads))
    return kernels::attend(queries, keys, values, heads);
  if (learns || !queries.is_cpu() || queries.scalar_type() != at::kBFloat16 || !usesBf16()) {
    const auto factor = [&](const at::Tensor& x) { return forProduct(split(x)); };
    return join(at::scaled_dot_product_attention(factor(queries), factor(keys), factor(values)))
        .to(queries.scalar_type());
  }
  // libtorch's fused kernel leaves the bf16 instructions of most CPUs unused; its products do not.
  const auto stacked = [&](const at::Tensor& x) { return split(x).contiguous().flatten(0, 1); };
  const double scale = 1 / std::sqrt(width);
  const at::Tensor attended = attendByProducts(stacked(queries.mul(scale)), stacked(keys), stacked(values));
  return join(attended.unflatten(0, {-1, heads}));
}

at::Tensor Attention::operator()(const at::Tensor& queries, const at::Tensor& keys,
                                 const at::Tensor& values) const {
  return output(attend(query(queries).unsqueeze(0), key(keys).unsqueeze(0), value(values).unsqueeze(0), heads,
                       key.fixedPoint)
                    .squeeze(0));
}

}  // namespace restage::inference
