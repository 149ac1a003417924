#include "training/loop/parts/lora_learner.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include "inference/diffusion/sampler.h"

namespace restage::training {
namespace {

using namespace inference;

/// The noise levels that both papers' schedulers draw from.
constexpr int noiseLevels = 1000;
constexpr int sampleSteps = 8;

Text textOf(const Lesson& lesson) {
  return {lesson.tensors.at("text"),
          lesson.tensors.contains("pooled") ? lesson.tensors.at("pooled") : at::Tensor()};
}

/// The same values, at which a backward pass stops and leaves its gradient.
at::Tensor leafOf(const at::Tensor& values) {
  return values.detach().requires_grad_(values.requires_grad());
}

using LossOf = std::function<at::Tensor(const at::Tensor& velocity)>;

/// A pass and its gradients that holds one block's activations at a time, and so runs each block twice.
at::Tensor checkpointed(Transformer& transformer, Sequence sequence, const Modulations& modulations,
                        const LossOf& lossOf, const Pulse& pulse) {
  const at::Tensor entered = sequence.x;
  const size_t count = transformer.blocks.size();
  Modulations leaves(modulations.size());
  std::ranges::transform(modulations, leaves.begin(), leafOf);
  std::vector<at::Tensor> inputs{entered.detach()};
  {
    const c10::AutoGradMode gradients(false);
    transformer.blocks.forEach([&](const Block& block, size_t index) {
      pulse(0);
      sequence.x = inputs.emplace_back(inputs.back().clone());
      block.apply(sequence, leaves, index + 1 == count);
    });
  }
  sequence.x.requires_grad_();
  at::Tensor loss = lossOf(transformer.leave(sequence, leaves));
  loss.backward();
  for (size_t index = count; index-- > 0;) {
    pulse(0);
    const at::Tensor gradient = inputs.back().grad();
    inputs.pop_back();
    sequence.x = inputs.back().requires_grad_().clone();
    transformer.blocks.at(index).apply(sequence, leaves, index + 1 == count);
    sequence.x.backward(gradient);
  }
  // One pass for all that came before the blocks, since those parts share their beginnings.
  at::Tensor rest = (entered * inputs.back().grad()).sum();
  for (size_t i = 0; i < leaves.size(); ++i) {
    if (leaves[i].grad().defined()) rest = rest + (modulations[i].to(at::kFloat) * leaves[i].grad()).sum();
  }
  if (rest.requires_grad()) rest.backward();
  return loss;
}

}  // namespace

LoraLearner::LoraLearner(const Regimen& regimen, const TokenizerLoader& tokenizers) : regimen_(regimen) {
  std::optional<Lora> start;
  if (regimen.start) start.emplace(*regimen.start);
  at::Generator generator = generatorFor(regimen.seed, 0);
  Checkpoint checkpoint = *regimen.backbone;
  checkpoint.learning = std::make_shared<Lora>([&](const std::string& layer, int64_t in, int64_t out) {
    std::optional<LowRank> update = start ? start->take(layer, in, out) : std::nullopt;
    if (!start && std::ranges::any_of(regimen.layers,
                                      [&](const auto& end) { return ("." + layer).ends_with("." + end); }))
      update = {at::randn({regimen.rank, in}, generator) / regimen.rank, at::zeros({out, regimen.rank})};
    return update.transform([&](const LowRank& first) {
      return LowRank{enrol("transformer." + layer + ".lora_A.weight", first.down),
                     enrol("transformer." + layer + ".lora_B.weight", first.up.to(at::kFloat) * first.scale)};
    });
  });
  backbone_ = loadBackbone(checkpoint, tokenizers);
  if (start) start->finish();
  if (parameters.empty()) throw Failure("The transformer has none of the layers that are to be adapted");
}

Tensors LoraLearner::encode(const Request& request, const Picture& target, const Pulse& pulse) const {
  const c10::AutoGradMode gradients(false);
  std::vector<at::Tensor> streams{backbone_->autoencoder.encode(target, pulse)};
  for (const Picture& reference : request.references)
    streams.push_back(backbone_->autoencoder.encode(reference, pulse));
  const Text text =
      backbone_
          ->read({request.prompt}, backbone_->readsPictures() ? request.references : std::vector<Picture>(),
                 pulse)
          .front();
  Tensors tensors{{"streams", at::stack(streams)}, {"text", text.tokens}};
  if (text.pooled.defined()) tensors["pooled"] = text.pooled;
  return tensors;
}

double LoraLearner::flowLoss(const Lesson& lesson, float sigma, const at::Tensor& noise, const Pulse& pulse) {
  const at::Tensor& streams = lesson.tensors.at("streams");
  const Grid grid{streams.size(1), streams.size(2)};
  const Text text = textOf(lesson);
  const at::Tensor latents =
      at::cat({streams[0].lerp(noise, sigma).unsqueeze(0), streams.slice(0, 1)}).flatten(0, 2);
  const at::Tensor rope = backbone_->positions.table(text.tokens.size(0), streams.size(0), grid, lesson.rope,
                                                     isWarped({}, 0, sigma));
  const Prompted prompt{text.tokens, rope.to(noise.device())};
  const LossOf lossOf = [&](const at::Tensor& velocity) {
    return (velocity - (noise - streams[0]).flatten(0, 1)).square().mean();
  };
  Transformer& transformer = backbone_->transformer;
  const Modulations modulations = transformer.modulations({sigma}, 1, text, pulse);
  if (regimen_.checkpointing && c10::GradMode::is_enabled())
    return checkpointed(transformer, transformer.enter(latents, grid.tokens(), prompt, modulations, 0),
                        modulations, lossOf, pulse)
        .item<double>();
  const at::Tensor loss =
      lossOf(transformer(latents, grid.tokens(), {&prompt, 1}, modulations, 0, pulse).front());
  if (loss.requires_grad()) loss.backward();
  return loss.item<double>();
}

double LoraLearner::learn(const Lesson& lesson, at::Generator& generator, const Pulse& pulse) {
  const at::Tensor target = lesson.tensors.at("streams")[0];
  const double mu = backbone_->mu({target.size(0), target.size(1)}, sampleSteps);
  const std::vector<float> levels =
      (regimen_.shiftsNoise ? backbone_->schedule : Schedule(1.0)).sigmas(noiseLevels, mu);
  const float sigma = levels[static_cast<size_t>(noiseLevels * uniform(generator))];
  return flowLoss(lesson, sigma, at::randn(target.sizes(), generator).to(target.device()), pulse);
}

double LoraLearner::score(const Lesson& lesson, const Pulse& pulse) {
  const at::Tensor target = lesson.tensors.at("streams")[0];
  return -flowLoss(lesson, 0.75F, at::randn(target.sizes(), generatorFor(0, 0)).to(target.device()), pulse);
}

Picture LoraLearner::sample(const Lesson& lesson, const Pulse& pulse) {
  const std::vector<at::Tensor> streams = lesson.tensors.at("streams").unbind();
  const Text text = textOf(lesson);
  const at::Tensor drawn =
      inference::sample(*backbone_, {.rope = lesson.rope, .steps = sampleSteps}, {&text, 1},
                        std::span(streams).subspan(1), pulse, [](const Step&) {});
  const auto decoded = [&](const at::Tensor& latents) {
    return backbone_->autoencoder.decode(latents, pulse);
  };
  return pictureOf(at::cat({decoded(streams[1]), decoded(drawn), decoded(streams[0])}, 1));
}

}  // namespace restage::training
