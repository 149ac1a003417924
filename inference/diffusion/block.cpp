#include "inference/diffusion/block.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/layer_norm.h>
#include <c10/core/GradMode.h>

#include "inference/kernels/rows.h"
#include "inference/layers/attention.h"
#include "inference/layers/rope.h"

namespace restage::inference {
namespace {

constexpr double normEpsilon = 1e-6;

struct Range {
  int64_t begin = 0;
  int64_t end = 0;

  bool empty() const { return end <= begin; }
  Range operator&(const Range& other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  /// Its rows of `tokens`, whose first row is the token `first`.
  at::Tensor of(const at::Tensor& tokens, int64_t first = 0) const {
    return tokens.slice(0, begin - first, end - first);
  }
};

void modulateInto(const at::Tensor& result, const at::Tensor& x, const at::Tensor& shift,
                  const at::Tensor& scale) {
  if (kernels::fits(x)) return kernels::normalise(x, scale + 1, shift, normEpsilon, result);
  // The block goes on to change `x`, of which the gradient needs the present values.
  result.copy_(at::layer_norm(c10::GradMode::is_enabled() ? x.clone() : x, shift.sizes(), scale + 1, shift,
                              normEpsilon));
}

void turnInto(const at::Tensor& result, const at::Tensor& x, const RmsNorm& norm, const at::Tensor& rope) {
  if (kernels::fits(norm.gain)) return kernels::normaliseAndTurn(x, norm.gain, norm.epsilon, rope, result);
  result.copy_(turnedInPairs(norm(x.unflatten(1, {-1, norm.gain.size(0)})), rope).flatten(1));
}

/// One branch at work on its tokens.
class Share {
 public:
  Share(const Branch& branch, const Sequence& sequence, const Modulations& modulations, Range all, Range kept)
      : branch_(branch),
        sequence_(sequence),
        modulation_(modulations[branch.modulation].unflatten(1, {-1, sequence.x.size(1)})),
        all_(all),
        kept_(all & kept),
        input_(normalised(all, 0)),
        keptInput_(kept_.empty() || kept_.end - kept_.begin == all.end - all.begin
                       ? std::nullopt
                       : std::optional<Operand>(kept_.of(input_.values(), all.begin))) {}

  /// Writes its rows. The first of `queries` is the token `firstQuery`.
  void project(const at::Tensor& queries, int64_t firstQuery, const at::Tensor& keys,
               const at::Tensor& values) const {
    turnInto(all_.of(keys), branch_.key(input_), branch_.keyNorm, all_.of(sequence_.rope));
    all_.of(values).copy_(branch_.value(input_));
    if (kept_.empty()) return;
    turnInto(kept_.of(queries, firstQuery), branch_.query(keptInput()), branch_.queryNorm,
             kept_.of(sequence_.rope));
  }

  void finish(const at::Tensor& attended, int64_t firstQuery) const {
    if (kept_.empty()) return;
    const at::Tensor own = kept_.of(attended, firstQuery);
    if (!branch_.out) return add(branch_.mlp.down(at::cat({own, branch_.mlp.hidden(keptInput())}, 1)), 0);
    add((*branch_.out)(own), 0);
    add(branch_.mlp(normalised(kept_, 1)), 1);
  }

 private:
  const Operand& keptInput() const { return keptInput_ ? *keptInput_ : input_; }

  /// Calls `visit` for each run of `tokens` that shares a time, with the shift, scale and gate of `part`.
  template <class Visit>
  void forEachRun(Range tokens, int64_t part, const Visit& visit) const {
    const int64_t border = sequence_.time == sequence_.referenceTime
                               ? tokens.end
                               : sequence_.textTokens + sequence_.targetTokens;
    for (const auto& [run, time] : {std::pair(tokens & Range{0, border}, sequence_.time),
                                    std::pair(tokens & Range{border, tokens.end}, sequence_.referenceTime)}) {
      if (!run.empty()) visit(run, modulation_[time].narrow(0, 3 * part, 3).to(at::kFloat));
    }
  }

  at::Tensor normalised(Range tokens, int64_t part) const {
    at::Tensor result = sequence_.x.new_empty(tokens.of(sequence_.x).sizes(), branch_.key.type);
    forEachRun(tokens, part, [&](Range run, const at::Tensor& by) {
      modulateInto(run.of(result, tokens.begin), run.of(sequence_.x), by[0], by[1]);
    });
    return result;
  }

  void add(const at::Tensor& change, int64_t part) const {
    forEachRun(kept_, part, [&](Range run, const at::Tensor& by) {
      if (kernels::fits(change))
        return kernels::addGated(run.of(sequence_.x), by[2], run.of(change, kept_.begin));
      run.of(sequence_.x).addcmul_(run.of(change, kept_.begin), by[2]);
    });
  }

  const Branch& branch_;
  const Sequence& sequence_;
  at::Tensor modulation_;
  Range all_;
  Range kept_;
  Operand input_;
  std::optional<Operand> keptInput_;
};

}  // namespace

void Block::apply(const Sequence& sequence, const Modulations& modulations, bool last,
                  Remembered* remembered) const {
  const int64_t tokens = sequence.x.size(0), width = sequence.x.size(1), text = sequence.textTokens;
  const Range kept = last ? Range{text, text + sequence.targetTokens} : Range{0, tokens};
  std::vector<Share> shares;
  if (branches.size() > 1) shares.emplace_back(branches.front(), sequence, modulations, Range{0, text}, kept);
  shares.emplace_back(branches.back(), sequence, modulations, Range{shares.empty() ? 0 : text, tokens}, kept);

  const auto attended = [&] {
    const auto room = [&](int64_t rows) {
      return sequence.x.new_empty({1, rows, width}, branches[0].key.type);
    };
    const bool recalls = remembered && !remembered->tokens.defined();
    const int64_t all = tokens + (recalls ? remembered->keys.size(0) : 0);
    const at::Tensor queries = room(kept.end - kept.begin), keys = room(all), values = room(all);
    for (const Share& share : shares) share.project(queries[0], kept.begin, keys[0], values[0]);
    if (recalls) {
      keys[0].slice(0, tokens).copy_(remembered->keys);
      values[0].slice(0, tokens).copy_(remembered->values);
    } else if (remembered) {
      const auto chosen = [&](const at::Tensor& rows) {
        return rows[0].index_select(0, remembered->tokens).to(at::kBFloat16);
      };
      *remembered = {{}, chosen(keys), chosen(values)};
    }
    return attend(queries, keys, values, width / branches[0].keyNorm.gain.size(0),
                  branches[0].key.fixedPoint)[0];
  }();
  for (const Share& share : shares) share.finish(attended, kept.begin);
}

std::vector<Linear*> Block::layers() {
  std::vector<Linear*> all;
  for (Branch& branch : branches) {
    all.insert(all.end(), {&branch.query, &branch.key, &branch.value, &branch.mlp.up, &branch.mlp.down});
    if (branch.out) all.push_back(&*branch.out);
    if (branch.mlp.gate) all.push_back(&*branch.mlp.gate);
  }
  return all;
}

at::Tensor modulated(const at::Tensor& x, const at::Tensor& shift, const at::Tensor& scale,
                     at::ScalarType type) {
  at::Tensor result = x.new_empty(x.sizes(), type);
  modulateInto(result, x, shift.to(at::kFloat), scale.to(at::kFloat));
  return result;
}

}  // namespace restage::inference
