#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/zeros.h>

#include "inference/diffusion/autoencoder.h"
#include "inference/diffusion/sampler.h"
#include "inference/light/network.h"
#include "training/loop/parts/exercise.h"

namespace restage::training {
namespace {

using inference::Clue;
using inference::LightNetwork;

at::Tensor firstValues(const std::string& name, at::IntArrayRef shape, at::Generator& generator) {
  if (name.contains("norm")) return at::ones(shape);
  // Each block starts by changing nothing, and so does the network.
  if (name.ends_with("bias") || name.contains("modulation") || name.starts_with("output"))
    return at::zeros(shape);
  const at::Tensor values = at::randn(shape, generator);
  return values / std::sqrt(values[0].numel()) * (name.starts_with("tokens_out") ? 0.3 : 1);
}

class LightLearner : public Learner {
 public:
  explicit LightLearner(const Regimen& regimen) : depth_(regimen.depth), network_(weightsFor(regimen)) {
    forgetting = 0.002;
  }

  /// The flow-matching loss, weighted by the square of the noise level and by what is at stake in the
  /// picture.
  double learn(const Lesson& lesson, at::Generator& generator, const inference::Pulse&) override {
    Exercise exercise(lesson, depth_);
    exercise.vary(generator);
    const float sigma = LightNetwork::schedule.sigmas(16, 0)[static_cast<size_t>(15 * uniform(generator))];
    const at::Tensor noise = at::randn(exercise.ratios.sizes(), generator).to(exercise.ratios.device());
    const at::Tensor x = (exercise.ratios * LightNetwork::latentScale).lerp(noise, sigma);
    const at::Tensor goal = network_.goal(exercise.scene, x, sigma, inference::isWarped({}, 0, sigma));
    const at::Tensor loss = exercise.errorOf(goal / LightNetwork::latentScale);
    loss.backward();
    return loss.item<double>();
  }

  /// The decibels that it gains over the draft.
  double score(const Lesson& lesson, const inference::Pulse&) override {
    const Exercise exercise(lesson, depth_);
    const at::Tensor change = exercise.errorOf(relit(exercise)) - exercise.errorOf(exercise.ratios * 0);
    return -10 * std::log10(std::max(0.01, 1 + change.item<double>()));
  }

  inference::Picture sample(const Lesson& lesson, const inference::Pulse&) override {
    const Exercise exercise(lesson, depth_);
    const at::Tensor draft = exercise.scene.clue(Clue::draft, 3);
    const auto under = [&](const at::Tensor& ratios) { return draft * exercise.joined(ratios).exp(); };
    return inference::pictureOf(
        at::cat({draft, under(relit(exercise)), under(exercise.ratios)}, 2).permute({1, 2, 0}) * 2 - 1);
  }

 private:
  inference::Weights weightsFor(const Regimen& regimen) {
    std::optional<inference::Weights> start;
    if (regimen.start)
      start.emplace(*regimen.start, inference::mapSafetensors(*regimen.start).tensors,
                    inference::Precision::fp32);
    return inference::Weights([this, start, generator = generatorFor(regimen.seed, 0)](
                                  const std::string& name, at::IntArrayRef shape) mutable {
      return enrol(name, start ? start->take(name, shape) : firstValues(name, shape, generator));
    });
  }

  at::Tensor relit(const Exercise& exercise) {
    return network_.sample(exercise.scene, inference::LightRequest().steps, 0, [](const at::Tensor&, int) {});
  }

  bool depth_;
  LightNetwork network_;
};

}  // namespace

std::unique_ptr<Learner> lightLearner(const Regimen& regimen) {
  return std::make_unique<LightLearner>(regimen);
}

}  // namespace restage::training
