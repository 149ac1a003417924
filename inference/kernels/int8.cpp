#include "inference/kernels/int8.h"

#include <ATen/ops/_int_mm.h>
#include <ATen/ops/empty.h>

#include "inference/device.h"
#include "inference/kernels/lanes.h"

namespace restage::inference::kernels {
namespace {

constexpr int64_t group = 128;
constexpr int64_t vectorsInGroup = group / lanes;
/// The outputs of one call of the library's product, whose sums should still be cached when they are scaled.
constexpr int64_t outputsAtOnce = 1024;

template <int Step>
RESTAGE_INLINE Floats butterfly(const Floats& values) {
  constexpr Integers numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return exchanged<Step>(values) + values * __builtin_convertvector(1 - (numbers & Step) / Step * 2, Floats);
}

/// Returns the scale. `turned` is room for the row in floats.
RESTAGE_WIDE float quantiseRow(Row row, int64_t width, float* turned, int8_t* rounded) {
  Floats largest{}, zeroIfFinite{};
  for (int64_t first = 0; first < width; first += group) {
    Floats part[vectorsInGroup];
#pragma GCC unroll 8
    for (int i = 0; i < vectorsInGroup; ++i)
      part[i] = butterfly<8>(butterfly<4>(butterfly<2>(butterfly<1>(row[first + i * lanes]))));
#pragma GCC unroll 3
    for (int step = 1; step < vectorsInGroup; step *= 2) {
#pragma GCC unroll 8
      for (int i = 0; i < vectorsInGroup; ++i) {
        if (i & step) continue;
        const Floats difference = part[i] - part[i + step];
        part[i] += part[i + step];
        part[i + step] = difference;
      }
    }
    zeroIfFinite += part[0] * 0;
#pragma GCC unroll 8
    for (int i = 0; i < vectorsInGroup; ++i) {
      largest = larger(largest, larger(part[i], -part[i]));
      store(turned + first + i * lanes, part[i]);
    }
  }
  const float unit = std::max(largestOf(largest), 1e-30F) / 127, perUnit = 1 / unit;
  for (int64_t first = 0; first < width; first += lanes) {
    const auto whole = __builtin_bit_cast(Integers, load(turned + first) * perUnit + rounder);
    store(rounded + first, __builtin_convertvector(whole, Lanes<int8_t>::Type));
  }
  return unit / std::sqrt(static_cast<float>(group)) + sumOf(zeroIfFinite);
}

RESTAGE_WIDE void scaleRow(const int32_t* sums, int64_t width, float scale, const float* scales,
                           const float* bias, Row result) {
  for (int64_t first = 0; first < width; first += lanes) {
    const Floats value = __builtin_convertvector(load(sums + first), Floats) * scale * load(scales + first);
    result.set(first, bias ? value + load(bias + first) : value);
  }
}

/// Where the CPU has no instructions for it, fp32 gives the same sums, at its own speed.
at::Tensor sumsOf(const at::Tensor& left, const at::Tensor& right) {
  return usesInt8() ? at::_int_mm(left, right) : left.to(at::kFloat).mm(right.to(at::kFloat)).to(at::kInt);
}

}  // namespace

bool canQuantise(int64_t in, int64_t out) {
  return in % group == 0 && out % lanes == 0 && std::min(in, out) >= 2 * group;
}

Int8 quantise(const at::Tensor& matrix) {
  const at::Tensor values =
      (matrix.scalar_type() == at::kBFloat16 ? matrix : matrix.to(at::kFloat)).contiguous();
  const int64_t width = values.size(1);
  Int8 result{at::empty(values.sizes(), at::kChar), at::empty({values.size(0)}, at::kFloat)};
  const Rows rows(values);
  auto* rounded = result.values.data_ptr<int8_t>();
  auto* scales = result.scales.data_ptr<float>();
  at::parallel_for(0, values.size(0), 16, [&](int64_t begin, int64_t end) {
    std::vector<float> turned(width);
    for (int64_t row = begin; row < end; ++row)
      scales[row] = quantiseRow(rows[row], width, turned.data(), rounded + row * width);
  });
  return result;
}

at::Tensor product(const Int8& x, const Int8& weight, const at::Tensor& bias, at::ScalarType type) {
  const int64_t tokens = x.values.size(0), outputs = weight.values.size(0);
  const at::Tensor offsets = bias.defined() ? bias.to(at::kFloat) : bias;
  at::Tensor result = at::empty({tokens, outputs}, type);
  for (int64_t first = 0; first < outputs; first += outputsAtOnce) {
    const int64_t count = std::min(outputsAtOnce, outputs - first);
    const at::Tensor sums = sumsOf(x.values, weight.values.narrow(0, first, count).t());
    const Rows rows(result.narrow(1, first, count));
    const auto* sum = sums.const_data_ptr<int32_t>();
    const auto* tokenScales = x.scales.const_data_ptr<float>();
    const auto* scales = weight.scales.const_data_ptr<float>() + first;
    const float* added = bias.defined() ? offsets.const_data_ptr<float>() + first : nullptr;
    forEachRow(tokens, [&](int64_t row) {
      scaleRow(sum + row * count, count, tokenScales[row], scales, added, rows[row]);
    });
  }
  return result;
}

}  // namespace restage::inference::kernels
