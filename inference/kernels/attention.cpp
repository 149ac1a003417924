#include "inference/kernels/attention.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/native/CPUBlas.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include <numbers>

#include "inference/device.h"
#include "inference/kernels/softmax.h"

namespace restage::inference::kernels {
namespace {

using at::BFloat16;
using at::native::cpublas::brgemm;

constexpr int64_t queriesAtOnce = 96;
constexpr int64_t keysAtOnce = 256;
/// The columns of a packed matrix lie in panels this wide, each of which fits the first cache.
constexpr int64_t panel = 64;

/// The tokens of one head.
struct Head {
  BFloat16* first;
  int64_t stride;
  int64_t count;

  Head(const at::Tensor& x, int64_t batch, int64_t offset)
      : first(x.data_ptr<BFloat16>() + batch * x.stride(0) + offset), stride(x.stride(1)), count(x.size(1)) {}
  BFloat16* operator[](int64_t token) const { return first + token * stride; }
};

RESTAGE_WIDE void weigh(const float* scores, int64_t count, float scale, Tally& tally, float* gathered,
                        int64_t width, Row weights) {
  tally.weigh<lanes>(scores, count, scale, gathered, width, weights);
}

RESTAGE_WIDE void conclude(const float* gathered, int64_t width, const Tally& tally, Row result) {
  tally.conclude(gathered, width, result);
}

RESTAGE_WIDE void interleave(const BFloat16* even, const BFloat16* odd, int64_t count, BFloat16* pairs) {
  const auto widened = [](const BFloat16* from) { return reinterpret_cast<const uint16_t*>(from); };
  for (int64_t i = 0; i < count; i += lanes) {
    const Bits low = __builtin_convertvector(load(widened(even) + i), Bits);
    store(pairs + 2 * i, odd ? low | __builtin_convertvector(load(widened(odd) + i), Bits) << 16 : low);
  }
}

/// One thread's work on one head at a time. The products want each second factor with its rows in pairs.
class Attender {
 public:
  Attender(int64_t keyCount, int64_t width)
      : width_(width),
        padded_((keyCount + panel - 1) / panel * panel),
        keys_(padded_ * width, 0),
        values_(padded_ * width, 0),
        queries_(queriesAtOnce * width),
        weights_(queriesAtOnce * keysAtOnce),
        scores_(queriesAtOnce * keysAtOnce),
        gathered_(queriesAtOnce * width) {}

  void pack(const Head& keys, const Head& values) {
    keyCount_ = keys.count;
    for (int64_t key = 0; key < keys.count; ++key) {
      BFloat16* column = &keys_[key / panel * panel * width_ + key % panel * 2];
      for (int64_t i = 0; i < width_; i += 2) std::copy_n(keys[key] + i, 2, column + i * panel);
    }
    for (int64_t key = 0; key < keys.count; key += 2) {
      for (int64_t first = 0; first < width_; first += panel) {
        const int64_t columns = std::min(panel, width_ - first);
        interleave(values[key] + first, key + 1 < keys.count ? values[key + 1] + first : nullptr, columns,
                   &values_[first * padded_ + key * columns]);
      }
    }
  }

  void attend(const Head& queries, int64_t first, const Head& results) {
    const int64_t rows = std::min(queriesAtOnce, queries.count - first);
    for (int64_t row = 0; row < rows; ++row)
      std::copy_n(queries[first + row], width_, &queries_[row * width_]);
    tallies_.fill({});
    std::ranges::fill(gathered_, 0);
    for (int64_t key = 0; key < padded_; key += keysAtOnce)
      gather(rows, key, std::min(keysAtOnce, padded_ - key));
    for (int64_t row = 0; row < rows; ++row)
      conclude(&gathered_[row * width_], width_, tallies_[row], {results[first + row], true});
  }

 private:
  void gather(int64_t rows, int64_t firstKey, int64_t count) {
    for (int64_t key = 0; key < count; key += panel) {
      brgemm(rows, panel, width_, width_, panel, keysAtOnce, false, queries_.data(),
             &keys_[(firstKey + key) * width_], &scores_[key]);
    }
    const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(width_));
    for (int64_t row = 0; row < rows; ++row) {
      float* scores = &scores_[row * keysAtOnce];
      std::fill(scores + std::min(count, keyCount_ - firstKey), scores + count, -1e30F);
      weigh(scores, count, scale, tallies_[row], &gathered_[row * width_], width_,
            {&weights_[row * keysAtOnce], true});
    }
    for (int64_t first = 0; first < width_; first += panel) {
      const int64_t columns = std::min(panel, width_ - first);
      brgemm(rows, columns, count, keysAtOnce, columns, width_, true, weights_.data(),
             &values_[first * padded_ + firstKey * columns], &gathered_[first]);
    }
  }

  int64_t width_;
  int64_t padded_;
  int64_t keyCount_ = 0;
  std::vector<BFloat16> keys_, values_, queries_, weights_;
  std::vector<float> scores_, gathered_;
  std::array<Tally, queriesAtOnce> tallies_;
};

/// The products are no public part of libtorch, so the whole is tried once, at sizes that leave every kind of
/// remainder.
bool agreesWithLibtorch() {
  constexpr int64_t width = panel + 2 * lanes, tokens = keysAtOnce + panel + 1;
  const at::Tensor inputs =
      at::randn({3, 1, tokens, width}, at::detail::createCPUGenerator(0)).to(at::kBFloat16);
  const at::Tensor exact = inputs.to(at::kFloat);
  try {
    const at::Tensor expected = at::scaled_dot_product_attention(exact[0], exact[1], exact[2]);
    return attend(inputs[0], inputs[1], inputs[2], 1).to(at::kFloat).allclose(expected, 0, 0.01);
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

bool canAttend(const at::Tensor& queries, const at::Tensor& keys, int64_t heads) {
  if (!queries.is_cpu() || queries.scalar_type() != at::kBFloat16) return false;
  static const bool works = usesBf16() && agreesWithLibtorch();
  return works && queries.size(2) / heads % (2 * lanes) == 0 && keys.size(1) >= 2 * panel;
}

at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                  int64_t heads) {
  const auto rowwise = [](const at::Tensor& x) { return x.stride(2) == 1 ? x : x.contiguous(); };
  const at::Tensor q = rowwise(queries), k = rowwise(keys), v = rowwise(values);
  at::Tensor result = at::empty(q.sizes(), at::kBFloat16);
  const int64_t width = q.size(2) / heads, tiles = (q.size(1) + queriesAtOnce - 1) / queriesAtOnce;
  at::parallel_for(0, q.size(0) * heads * tiles, 1, [&](int64_t begin, int64_t end) {
    Attender attender(k.size(1), width);
    for (int64_t task = begin; task < end; ++task) {
      const int64_t batch = task / tiles / heads, offset = task / tiles % heads * width;
      if (task == begin || task % tiles == 0) attender.pack({k, batch, offset}, {v, batch, offset});
      attender.attend({q, batch, offset}, task % tiles * queriesAtOnce, {result, batch, offset});
    }
    at::native::cpublas::brgemm_release();
  });
  return result;
}

}  // namespace restage::inference::kernels
