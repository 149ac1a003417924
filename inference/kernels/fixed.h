#pragma once

#include <vector>

#include "inference/kernels/lanes.h"

/// Products in 16-bit fixed point, which AVX2 makes twice as fast as those in fp32. Each row of either factor
/// is scaled to a length of 32,767, so no sum of products can overflow, and an outlier needs no special care.
namespace restage::inference::kernels {

/// Longer rows are taken in slices, so that a value keeps about eleven bits.
inline constexpr int64_t deepest = 1024;

/// A first factor. Rows that are not set are zero.
class FixedRows {
 public:
  /// `depth` is a multiple of `lanes`.
  FixedRows(int64_t count, int64_t depth);
  void set(int64_t row, Row values);

 private:
  friend class FixedColumns;

  int64_t depth_;
  std::vector<int32_t> pairs_;
  std::vector<float> units_;
};

/// Where products go: `to` = `from` + product. They may be the same, and a stride of zero repeats a row.
struct Sums {
  float* to;
  int64_t stride;
  const float* from;
  int64_t fromStride;

  static Sums addingTo(float* rows, int64_t stride) { return {rows, stride, rows, stride}; }
};

/// A second factor. Columns that are not set are zero.
class FixedColumns {
 public:
  /// Both are multiples of `lanes`.
  FixedColumns(int64_t count, int64_t depth);
  void set(int64_t column, Row values);

  /// The product of `count` of `rows`, from `first` on, with these.
  void multiply(const FixedRows& rows, int64_t first, int64_t count, const Sums& sums) const;

 private:
  struct alignas(64) Pairs {
    int32_t ofColumn[lanes];
  };

  int64_t depth_;
  std::vector<Pairs> panels_;
  std::vector<float> units_;
};

}  // namespace restage::inference::kernels
