#include "inference/kernels/rows.h"

#include <c10/core/GradMode.h>

#include <numbers>

#include "inference/kernels/lanes.h"

namespace restage::inference::kernels {
namespace {

RESTAGE_WIDE void activateRow(Row x, int64_t width, Swish swish, Row factor) {
  for (int64_t i = 0; i < width; i += lanes) {
    const Floats value = x[i];
    const Floats power = value * (swish.linear + swish.cubic * value * value) * std::numbers::log2e_v<float>;
    const Floats result = value / (1 + powerOfTwo(-larger(power, Floats{} - 126)));
    x.set(i, factor.data ? result * factor[i] : result);
  }
}

RESTAGE_WIDE void normaliseRow(Row x, int64_t width, Row gain, Row shift, float epsilon, Row result) {
  Floats sum{}, squares{};
  for (int64_t i = 0; i < width; i += lanes) sum += x[i];
  const float mean = sumOf(sum) / static_cast<float>(width);
  for (int64_t i = 0; i < width; i += lanes) squares += (x[i] - mean) * (x[i] - mean);
  const float scale = 1 / std::sqrt(sumOf(squares) / static_cast<float>(width) + epsilon);
  for (int64_t i = 0; i < width; i += lanes) result.set(i, (x[i] - mean) * scale * gain[i] + shift[i]);
}

RESTAGE_WIDE void addGatedRow(Row x, int64_t width, Row gate, Row change) {
  for (int64_t i = 0; i < width; i += lanes) x.set(i, x[i] + gate[i] * change[i]);
}

RESTAGE_WIDE void normaliseAndTurnRow(Row x, int64_t width, int64_t headWidth, Row gain, float epsilon,
                                      Row table, Row result) {
  constexpr Floats signs{-1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1};
  for (int64_t head = 0; head < width; head += headWidth) {
    Floats squares{};
    for (int64_t i = 0; i < headWidth; i += lanes) squares += x[head + i] * x[head + i];
    const float scale = 1 / std::sqrt(sumOf(squares) / static_cast<float>(headWidth) + epsilon);
    for (int64_t i = 0; i < headWidth; i += lanes) {
      const Floats value = x[head + i] * scale * gain[i], turn = table[i];
      const Floats cosines =
          __builtin_shufflevector(turn, turn, 0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14);
      const Floats sines =
          __builtin_shufflevector(turn, turn, 1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15);
      result.set(head + i, value * cosines + exchanged<1>(value) * sines * signs);
    }
  }
}

}  // namespace

bool fits(const at::Tensor& x) {
  return !c10::GradMode::is_enabled() && x.is_cpu() && x.is_contiguous() && x.size(-1) % lanes == 0;
}

void activate(const at::Tensor& x, Swish swish, const at::Tensor& factor) {
  const int64_t width = x.size(-1);
  const Rows rows(x.view({-1, width})), factors(factor.defined() ? factor.view({-1, width}) : factor);
  forEachRow(x.numel() / width, [&](int64_t row) { activateRow(rows[row], width, swish, factors[row]); });
}

void normalise(const at::Tensor& x, const at::Tensor& gain, const at::Tensor& shift, double epsilon,
               const at::Tensor& result) {
  const Rows rows(x), gains(gain), shifts(shift), results(result);
  forEachRow(x.size(0), [&, width = x.size(1)](int64_t row) {
    normaliseRow(rows[row], width, gains[0], shifts[0], static_cast<float>(epsilon), results[row]);
  });
}

void addGated(const at::Tensor& x, const at::Tensor& gate, const at::Tensor& change) {
  const Rows rows(x), gates(gate), changes(change);
  forEachRow(x.size(0),
             [&, width = x.size(1)](int64_t row) { addGatedRow(rows[row], width, gates[0], changes[row]); });
}

void normaliseAndTurn(const at::Tensor& x, const at::Tensor& gain, double epsilon, const at::Tensor& table,
                      const at::Tensor& result) {
  const Rows rows(x), gains(gain), turns(table.flatten(1)), results(result);
  forEachRow(x.size(0), [&, width = x.size(1), headWidth = gain.size(0)](int64_t row) {
    normaliseAndTurnRow(rows[row], width, headWidth, gains[0], static_cast<float>(epsilon), turns[row],
                        results[row]);
  });
}

}  // namespace restage::inference::kernels
