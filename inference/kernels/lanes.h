#pragma once

#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>

#include <bit>
#include <cstring>

/// Compiles a function for each width of vector, and picks one as the program starts.
#define RESTAGE_WIDE [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
/// For a function that only CPUs with AVX2 call. Its vectors have eight lanes: the compiler would take
/// comparisons and conversions of wider ones apart into single values.
#define RESTAGE_AVX2 [[gnu::target("avx2,fma")]]
/// For what such a function calls, so that it is compiled the same ways.
#define RESTAGE_INLINE [[gnu::always_inline]] inline

/// Loops that do in one pass over the CPU's memory what libtorch's operations do in several.
namespace restage::inference::kernels {

inline constexpr int64_t lanes = 16;

template <class Value, int Count = lanes>
struct Lanes {
  using Type [[gnu::vector_size(Count * sizeof(Value))]] = Value;
};
using Floats = Lanes<float>::Type;
using Integers = Lanes<int32_t>::Type;
using Bits = Lanes<uint32_t>::Type;
using Halves = Lanes<uint16_t>::Type;

template <int Count = lanes, class Value>
RESTAGE_INLINE Lanes<Value, Count>::Type load(const Value* from) {
  typename Lanes<Value, Count>::Type values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

template <class Vector>
RESTAGE_INLINE void store(void* to, const Vector& values) {
  std::memcpy(to, &values, sizeof values);
}

/// Rounded to the nearest bf16, ties to even.
RESTAGE_INLINE Halves narrowed(const Floats& values) {
  const auto bits = __builtin_bit_cast(Bits, values);
  return __builtin_convertvector((bits + 0x7fff + ((bits >> 16) & 1)) >> 16, Halves);
}

/// Neighbouring values in fp32 or bf16.
struct Row {
  void* data = nullptr;
  bool narrow = false;

  RESTAGE_INLINE Floats operator[](int64_t first) const {
    if (!narrow) return load(static_cast<const float*>(data) + first);
    return __builtin_bit_cast(
        Floats, __builtin_convertvector(load(static_cast<const uint16_t*>(data) + first), Bits) << 16);
  }
  RESTAGE_INLINE void set(int64_t first, const Floats& values) const {
    if (narrow) return store(static_cast<uint16_t*>(data) + first, narrowed(values));
    store(static_cast<float*>(data) + first, values);
  }
};

/// The rows of a matrix in fp32 or bf16. Those of an undefined one have no data.
class Rows {
 public:
  explicit Rows(const at::Tensor& matrix) {
    if (!matrix.defined()) return;
    first_ = static_cast<char*>(matrix.data_ptr());
    stride_ = matrix.dim() > 1 ? matrix.stride(-2) * matrix.element_size() : 0;
    narrow_ = matrix.scalar_type() == at::kBFloat16;
  }
  Row operator[](int64_t row) const { return {first_ + row * stride_, narrow_}; }

 private:
  char* first_ = nullptr;
  int64_t stride_ = 0;
  bool narrow_ = false;
};

template <class Work>
void forEachRow(int64_t count, const Work& work) {
  at::parallel_for(0, count, 16, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) work(row);
  });
}

template <class Vector>
RESTAGE_INLINE Vector larger(const Vector& a, const Vector& b) {
  return a < b ? b : a;
}

/// Each lane exchanged with the one whose number differs in the bit `Step`.
template <int Step>
RESTAGE_INLINE Floats exchanged(const Floats& values) {
  return __builtin_shufflevector(values, values, 0 ^ Step, 1 ^ Step, 2 ^ Step, 3 ^ Step, 4 ^ Step, 5 ^ Step,
                                 6 ^ Step, 7 ^ Step, 8 ^ Step, 9 ^ Step, 10 ^ Step, 11 ^ Step, 12 ^ Step,
                                 13 ^ Step, 14 ^ Step, 15 ^ Step);
}

/// The first and the second half of `values`.
template <class Vector>
RESTAGE_INLINE auto halvesOf(const Vector& values) {
  struct Pair {
    Lanes<float, sizeof(Vector) / sizeof(float) / 2>::Type first, second;
  };
  return __builtin_bit_cast(Pair, values);
}

template <class Vector>
RESTAGE_INLINE float sumOf(const Vector& values) {
  if constexpr (sizeof(Vector) == 4 * sizeof(float)) {
    return (values[0] + values[2]) + (values[1] + values[3]);
  } else {
    return sumOf(halvesOf(values).first + halvesOf(values).second);
  }
}

template <class Vector>
RESTAGE_INLINE float largestOf(const Vector& values) {
  if constexpr (sizeof(Vector) == 4 * sizeof(float)) {
    return larger(larger(values[0], values[2]), larger(values[1], values[3]));
  } else {
    return largestOf(larger(halvesOf(values).first, halvesOf(values).second));
  }
}

/// Adding it leaves a float's nearest whole number in its lowest bits.
inline constexpr float rounder = 0x1.8p23F;

/// 2 to the power of `x`, within 4e-6, for x up to 126. It is 2^-126 at least, and NaN stays NaN.
template <class Vector>
RESTAGE_INLINE Vector powerOfTwo(Vector x) {
  using Whole = Lanes<uint32_t, sizeof(Vector) / sizeof(float)>::Type;
  x = larger(x, Vector{} - 126);
  const Vector shifted = x + rounder;
  const Vector rest = x - (shifted - rounder);
  const Vector series =
      1 + rest * (0.69314718F +
                  rest * (0.24022651F + rest * (0.05550411F + rest * (0.00961813F + rest * 0.00133336F))));
  return series * __builtin_bit_cast(Vector, (__builtin_bit_cast(Whole, shifted) + 127) << 23);
}

}  // namespace restage::inference::kernels
