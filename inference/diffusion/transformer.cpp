#include "inference/diffusion/transformer.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include "inference/layers/rope.h"

namespace restage::inference {
namespace {

/// `layer` on the cosines and then the sines of a thousand times each value.
at::Tensor embedded(const FeedForward& layer, const std::vector<float>& values, at::Device device) {
  const at::Tensor waves =
      ropeTable(at::tensor(values).mul(1000).unsqueeze(1), {layer.up.weight.size(1)}, 10'000);
  return layer(waves.transpose(1, 2).flatten(1).to(device)).to(at::kFloat);
}

}  // namespace

Modulations Transformer::modulations(const std::vector<float>& sigmas, double guidance, const Text& text,
                                     const Pulse& pulse) const {
  std::vector<float> times = sigmas;
  times.push_back(0);
  const at::Device device = text.tokens.device();
  at::Tensor condition = embedded(timeIn, times, device);
  if (guidanceIn) condition += embedded(*guidanceIn, {static_cast<float>(guidance)}, device);
  if (pooledIn) condition += (*pooledIn)(text.pooled);
  const Operand input = activated(condition, Activation::silu);
  Modulations all;
  for (const Linear& layer : modulationLayers) {
    pulse(static_cast<double>(all.size()) / static_cast<double>(modulationLayers.size()));
    all.push_back(layer(input));
  }
  all.push_back(finalModulation(input));
  return all;
}

Sequence Transformer::enter(const at::Tensor& latents, int64_t targetTokens, const Prompted& prompt,
                            const Modulations& modulations, int step) const {
  const at::Tensor text = textIn(textNorm ? (*textNorm)(prompt.text) : prompt.text);
  return {
      at::cat({text, pictureIn(latents)}).to(at::kFloat),     prompt.rope, text.size(0), targetTokens, step,
      cleanReferences ? modulations.back().size(0) - 1 : step};
}

at::Tensor Transformer::leave(const Sequence& sequence, const Modulations& modulations) const {
  const std::vector<at::Tensor> scaleAndShift = modulations.back()[sequence.time].chunk(2);
  const at::Tensor target = sequence.x.narrow(0, sequence.textTokens, sequence.targetTokens);
  return pictureOut(modulated(target, scaleAndShift[1], scaleAndShift[0], pictureOut.type)).to(at::kFloat);
}

std::vector<at::Tensor> Transformer::operator()(const at::Tensor& latents, int64_t targetTokens,
                                                std::span<const Prompted> prompts,
                                                const Modulations& modulations, int step,
                                                const Pulse& pulse) {
  std::vector<Sequence> sequences;
  for (const Prompted& prompt : prompts)
    sequences.push_back(enter(latents, targetTokens, prompt, modulations, step));
  blocks.forEach([&](const Block& block, size_t index) {
    for (size_t i = 0; i < prompts.size(); ++i) {
      pulse(static_cast<double>(index) / static_cast<double>(blocks.size()));
      const std::span<Remembered> remembered = prompts[i].remembered;
      block.apply(sequences[i], modulations, index + 1 == blocks.size(),
                  remembered.empty() ? nullptr : &remembered[index]);
    }
  });
  std::vector<at::Tensor> velocities(sequences.size());
  std::ranges::transform(sequences, velocities.begin(),
                         [&](const Sequence& one) { return leave(one, modulations); });
  return velocities;
}

}  // namespace restage::inference
