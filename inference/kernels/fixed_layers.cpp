#include "inference/kernels/fixed_layers.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <numbers>
#include <numeric>

#include "inference/kernels/fixed.h"
#include "inference/kernels/softmax.h"

namespace restage::inference::kernels {
namespace {

int64_t partsOf(int64_t whole, int64_t part) {
  return (whole + part - 1) / part;
}

at::Tensor readable(const at::Tensor& x) {
  const at::Tensor typed = x.scalar_type() == at::kBFloat16 ? x : x.to(at::kFloat);
  return typed.stride(-1) == 1 ? typed : typed.contiguous();
}

at::Tensor offsetsOf(const at::Tensor& bias, int64_t count) {
  return bias.defined() ? bias.to(at::kFloat).contiguous() : at::zeros({count}, at::kFloat);
}

/// The rows of `matrix` as the first of `count` columns.
FixedColumns columnsOf(const at::Tensor& matrix, int64_t count) {
  FixedColumns columns(count, matrix.size(1));
  const Rows rows(matrix);
  for (int64_t column = 0, last = matrix.size(0); column < last; ++column) columns.set(column, rows[column]);
  return columns;
}

/// The keys and values of one head, which any number of queries then attend to.
class FixedHead {
 public:
  static constexpr int64_t queryBatch = 60;
  static constexpr int64_t keyBatch = 256;

  FixedHead(const at::Tensor& keys, const at::Tensor& values) : width_(keys.size(1)) {
    for (int64_t first = 0; first < keys.size(0); first += keyBatch) {
      const int64_t count = std::min(keyBatch, keys.size(0) - first), padded = partsOf(count, lanes) * lanes;
      const at::Tensor across =
          at::constant_pad_nd(values.narrow(0, first, count), {0, 0, 0, padded - count});
      tiles_.push_back({count, padded, columnsOf(keys.narrow(0, first, count), padded),
                        columnsOf(across.t().contiguous(), width_), FixedRows(queryBatch, padded)});
    }
  }

  RESTAGE_AVX2 void attend(const Rows& queries, int64_t first, int64_t count, const Rows& results) {
    const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(width_));
    FixedRows asking(count, width_);
    for (int64_t row = 0; row < count; ++row) asking.set(row, queries[first + row]);
    std::vector<float> gathered(count * width_);
    std::vector<Tally> tallies(count);
    for (Tile& tile : tiles_) {
      tile.keys.multiply(asking, 0, count, {scores_.data(), keyBatch, zeros_.data(), 0});
      for (int64_t row = 0; row < count; ++row) {
        float* scores = &scores_[row * keyBatch];
        std::fill(scores + tile.count, scores + tile.padded, -1e30F);
        tallies[row].weigh<lanes / 2>(scores, tile.padded, scale, &gathered[row * width_], width_, {scores});
        tile.weights.set(row, {scores});
      }
      tile.values.multiply(tile.weights, 0, count, Sums::addingTo(gathered.data(), width_));
    }
    for (int64_t row = 0; row < count; ++row)
      tallies[row].conclude(&gathered[row * width_], width_, results[first + row]);
  }

 private:
  struct Tile {
    int64_t count;
    int64_t padded;
    FixedColumns keys;
    FixedColumns values;
    FixedRows weights;
  };

  int64_t width_;
  std::vector<Tile> tiles_;
  std::vector<float> scores_ = std::vector<float>(queryBatch * keyBatch);
  std::array<float, keyBatch> zeros_{};
};

}  // namespace

bool gainsInFixed(int64_t tokens, int64_t in, int64_t out) {
  return !c10::GradMode::is_enabled() && tokens >= 64 && in % lanes == 0 && out % lanes == 0 &&
         in >= 2 * lanes;
}

at::Tensor fixedProduct(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias) {
  constexpr int64_t columnsInTask = 128;
  const int64_t tokens = x.size(0), in = x.size(1), out = weight.size(0);
  const at::Tensor input = readable(x), matrix = readable(weight), offsets = offsetsOf(bias, out);
  std::vector<FixedRows> slices;
  for (int64_t first = 0; first < in; first += deepest) {
    const at::Tensor slice = input.slice(1, first, first + deepest);
    FixedRows& rounded = slices.emplace_back(tokens, slice.size(1));
    forEachRow(tokens, [&, rows = Rows(slice)](int64_t row) { rounded.set(row, rows[row]); });
  }

  // The matrix is rounded a block at a time as it is used, and so is never held twice.
  at::Tensor result = at::empty({tokens, out}, at::kFloat);
  const int64_t blocks = partsOf(out, columnsInTask), threads = at::get_num_threads();
  const int64_t bands = blocks >= 8 * threads ? 1 : threads / std::gcd(blocks, threads);
  at::parallel_for(0, bands * blocks, 1, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t band = task / blocks, column = task % blocks * columnsInTask;
      const int64_t first = tokens * band / bands, count = tokens * (band + 1) / bands - first;
      const at::Tensor block = matrix.slice(0, column, column + columnsInTask);
      Sums sums{result.data_ptr<float>() + first * out + column, out,
                offsets.const_data_ptr<float>() + column, 0};
      for (int64_t slice = 0; slice < std::ssize(slices); ++slice) {
        columnsOf(block.slice(1, slice * deepest, (slice + 1) * deepest), block.size(0))
            .multiply(slices[slice], first, count, sums);
        sums = Sums::addingTo(sums.to, out);
      }
    }
  });
  return result;
}

at::Tensor fixedConvolution(const at::Tensor& map, const at::Tensor& weight, const at::Tensor& bias,
                            int64_t padding) {
  const int64_t height = map.size(0), width = map.size(1), in = map.size(2);
  const int64_t out = weight.size(0), side = weight.size(2), pitch = width + 2 * padding;
  const at::Tensor input = readable(map.flatten(0, 1)), offsets = offsetsOf(bias, out);
  const at::Tensor matrices = readable(weight.flatten(2).permute({2, 0, 1}));
  std::vector<FixedColumns> taps;
  for (const at::Tensor& matrix : matrices.unbind()) taps.push_back(columnsOf(matrix, out));

  at::Tensor result = at::empty({height + 2 * padding - side + 1, pitch - side + 1, out}, at::kFloat);
  const int64_t count = result.size(1);
  const Rows pixels(input);
  at::parallel_for(0, result.size(0), 1, [&](int64_t begin, int64_t end) {
    // The last `side` rows of the map, in turn.
    std::vector<FixedRows> recent(side, FixedRows(pitch, in));
    for (int64_t row = begin; row < end + side - 1; ++row) {
      const auto inside = [&](int64_t padded) { return padded >= padding && padded < height + padding; };
      for (int64_t x = 0; x < width && inside(row); ++x)
        recent[row % side].set(x + padding, pixels[(row - padding) * width + x]);
      const int64_t y = row - side + 1;
      if (y < begin) continue;
      Sums sums{result.data_ptr<float>() + y * count * out, out, offsets.const_data_ptr<float>(), 0};
      for (int64_t tap = 0; tap < side * side; ++tap) {
        if (!inside(y + tap / side)) continue;
        taps[tap].multiply(recent[(y + tap / side) % side], tap % side, count, sums);
        sums = Sums::addingTo(sums.to, out);
      }
    }
  });
  return result;
}

at::Tensor fixedAttention(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                          int64_t heads) {
  const at::Tensor q = readable(queries), k = readable(keys), v = readable(values);
  at::Tensor result = at::empty(q.sizes(), at::kFloat);
  const int64_t width = q.size(2) / heads, batches = partsOf(q.size(1), FixedHead::queryBatch);
  at::parallel_for(0, q.size(0) * heads * batches, 1, [&](int64_t begin, int64_t end) {
    std::optional<FixedHead> head;
    for (int64_t task = begin; task < end; ++task) {
      const auto own = [&](const at::Tensor& x) {
        return x[task / batches / heads].narrow(1, task / batches % heads * width, width);
      };
      if (!head || task % batches == 0) head.emplace(own(k), own(v));
      const int64_t first = task % batches * FixedHead::queryBatch;
      head->attend(Rows(own(q)), first, std::min(FixedHead::queryBatch, q.size(1) - first),
                   Rows(own(result)));
    }
  });
  return result;
}

}  // namespace restage::inference::kernels
