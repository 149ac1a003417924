#include "inference/diffusion/shortcuts.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

namespace restage::inference {
namespace {

constexpr int longRun = 16, mostBetweenFull = 8, exactAtTheEnd = 3;

}  // namespace

std::vector<at::Tensor> Shortcuts::operator()(const at::Tensor& latents, int64_t targetTokens,
                                              std::vector<Prompted> prompts, int step, bool changed,
                                              const Pulse& pulse) {
  if (!request_.fast) return transformer_(latents, targetTokens, prompts, modulations_, step, pulse);
  // The first steps settle the layout, and until then the tokens outside the edit are mostly noise.
  const bool isLong = request_.steps >= longRun;
  const int settled = isLong ? request_.steps / 6 : 0;
  const bool full = changed || step <= settled || step - lastFull_ >= mostBetweenFull;
  if (!full && isLong && (step - lastFull_) % 2 == 1 && step < request_.steps - exactAtTheEnd)
    return velocities_;

  remembered_.resize(prompts.size());
  if (full) {
    std::vector<int64_t> live, left;
    for (int64_t token = 0; token < latents.size(0); ++token) {
      const bool changes =
          token < targetTokens && (!isLong || request_.edited.empty() || request_.edited.at(token) != 0);
      (changes || token == 0 ? live : left).push_back(token);
    }
    live_ = at::tensor(live).to(latents.device());
    for (size_t i = 0; i < prompts.size(); ++i) {
      remembered_[i].assign(transformer_.blocks.size(),
                            {at::tensor(left).to(latents.device()) + prompts[i].text.size(0)});
      prompts[i].remembered = remembered_[i];
    }
    lastFull_ = step;
    return velocities_ = transformer_(latents, targetTokens, prompts, modulations_, step, pulse);
  }
  for (size_t i = 0; i < prompts.size(); ++i) {
    const auto& [text, rope, none] = prompts[i];
    prompts[i] = {text, at::cat({rope.slice(0, 0, text.size(0)), rope.index_select(0, live_ + text.size(0))}),
                  remembered_[i]};
  }
  const std::vector<at::Tensor> fresh =
      transformer_(latents.index_select(0, live_), live_.size(0), prompts, modulations_, step, pulse);
  for (size_t i = 0; i < fresh.size(); ++i) velocities_[i] = velocities_[i].index_copy(0, live_, fresh[i]);
  return velocities_;
}

}  // namespace restage::inference
