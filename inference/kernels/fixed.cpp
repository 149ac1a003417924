#include "inference/kernels/fixed.h"

#include <immintrin.h>

namespace restage::inference::kernels {
namespace {

/// With two vectors of sums for each, they and the factors just fill AVX2's registers.
constexpr int64_t rowsInTile = 5;
/// The values of a second factor that stay in the second cache while the rows pass by.
constexpr int64_t valuesInCache = 128 * deepest;

RESTAGE_AVX2 RESTAGE_INLINE __m256 eightOf(const float* values) {
  return _mm256_loadu_ps(values);
}

RESTAGE_AVX2 RESTAGE_INLINE __m256 eightOf(const at::BFloat16* values) {
  const __m256i wide = _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(values)));
  return _mm256_castsi256_ps(_mm256_slli_epi32(wide, 16));
}

template <class Value>
RESTAGE_AVX2 float roundValues(const Value* values, int64_t depth, int32_t* pairs) {
  __m256 even{}, odd{};
  for (int64_t i = 0; i < depth; i += lanes) {
    even += eightOf(values + i) * eightOf(values + i);
    odd += eightOf(values + i + 8) * eightOf(values + i + 8);
  }
  const float unit = std::max(std::sqrt(sumOf(even + odd)), 1e-18F) / 32767, perUnit = 1 / unit;
  for (int64_t i = 0; i < depth; i += lanes) {
    const __m256i packed = _mm256_packs_epi32(_mm256_cvtps_epi32(eightOf(values + i) * perUnit),
                                              _mm256_cvtps_epi32(eightOf(values + i + 8) * perUnit));
    // Packing shuffles the sixteen values, but those of both factors alike.
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(pairs + i / 2), packed);
  }
  return unit;
}

/// Returns the value of one step.
float roundRow(Row row, int64_t depth, int32_t* pairs) {
  return row.narrow ? roundValues(static_cast<const at::BFloat16*>(row.data), depth, pairs)
                    : roundValues(static_cast<const float*>(row.data), depth, pairs);
}

using Eight [[gnu::vector_size(32)]] = int32_t;

/// Left to itself, the compiler moves the sums from register to register.
RESTAGE_AVX2 RESTAGE_INLINE void addTo(Eight& sum, __m256i product) {
  asm("vpaddd %1, %0, %0" : "+x"(sum) : "x"(product));
}

/// One tile: up to `rowsInTile` rows by `lanes` columns.
RESTAGE_AVX2 void multiplyTile(const int32_t* rows, const float* rowUnits, int64_t count,
                               const __m256i* panel, const float* columnUnits, int64_t pairs,
                               const Sums& sums) {
  Eight left[rowsInTile]{}, right[rowsInTile]{};
  for (int64_t k = 0; k < pairs; ++k) {
#pragma GCC unroll 5
    for (int64_t row = 0; row < rowsInTile; ++row) {
      const __m256i pair = _mm256_set1_epi32(rows[row * pairs + k]);
      addTo(left[row], _mm256_madd_epi16(pair, panel[2 * k]));
      addTo(right[row], _mm256_madd_epi16(pair, panel[2 * k + 1]));
    }
  }
#pragma GCC unroll 5
  for (int64_t row = 0; row < rowsInTile; ++row) {
    if (row >= count) break;
#pragma GCC unroll 2
    for (int64_t half = 0; half < lanes; half += lanes / 2) {
      const __m256 sum = __builtin_convertvector(half == 0 ? left[row] : right[row], __m256);
      _mm256_storeu_ps(sums.to + row * sums.stride + half,
                       sum * rowUnits[row] * _mm256_loadu_ps(columnUnits + half) +
                           _mm256_loadu_ps(sums.from + row * sums.fromStride + half));
    }
  }
}

}  // namespace

FixedRows::FixedRows(int64_t count, int64_t depth)
    : depth_(depth), pairs_((count + rowsInTile) * depth / 2), units_(count) {}

void FixedRows::set(int64_t row, Row values) {
  units_[row] = roundRow(values, depth_, &pairs_[row * depth_ / 2]);
}

FixedColumns::FixedColumns(int64_t count, int64_t depth)
    : depth_(depth), panels_(count / lanes * depth / 2), units_(count) {}

void FixedColumns::set(int64_t column, Row values) {
  int32_t pairs[deepest / 2];
  units_[column] = roundRow(values, depth_, pairs);
  Pairs* panel = &panels_[column / lanes * depth_ / 2];
  const int64_t count = depth_ / 2, lane = column % lanes;
#pragma GCC unroll 8
  for (int64_t k = 0; k < count; ++k) panel[k].ofColumn[lane] = pairs[k];
}

void FixedColumns::multiply(const FixedRows& rows, int64_t first, int64_t count, const Sums& sums) const {
  const int64_t pairs = depth_ / 2, columns = std::ssize(units_);
  const int64_t atOnce = valuesInCache / depth_ / lanes * lanes;
  for (int64_t begin = 0; begin < columns; begin += atOnce) {
    for (int64_t row = 0; row < count; row += rowsInTile) {
      for (int64_t column = begin; column < std::min(columns, begin + atOnce); column += lanes) {
        multiplyTile(&rows.pairs_[(first + row) * pairs], &rows.units_[first + row], count - row,
                     reinterpret_cast<const __m256i*>(&panels_[column / lanes * pairs]), &units_[column],
                     pairs,
                     {sums.to + row * sums.stride + column, sums.stride,
                      sums.from + row * sums.fromStride + column, sums.fromStride});
      }
    }
  }
}

}  // namespace restage::inference::kernels
