#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/randperm.h>
#include <ATen/ops/zeros.h>

#include "inference/diffusion/autoencoder.h"
#include "inference/diffusion/sampler.h"
#include "inference/light/network.h"
#include "training/loop/parts/learner.h"

namespace restage::training {
namespace {

using inference::Clue;
using inference::LightNetwork;

/// The share of lessons whose draft is first put right, so that it learns to leave a good one alone.
constexpr double alreadyRight = 0.05;

/// A lesson that can be varied without rendering it again.
struct Exercise {
  Exercise(const Lesson& lesson, bool depth)
      : scene{lesson.tensors.at("clues"), lesson.tensors.at("summary"), lesson.rope},
        ratios(lesson.tensors.at("ratios")),
        stakes(lesson.tensors.at("stakes")) {
    if (!depth) scene.clues.select(2, Clue::height).zero_();
  }

  void mirror() {
    for (at::Tensor* map : {&scene.clues, &ratios, &stakes}) *map = map->flip(1);
    const int columns = static_cast<int>(ratios.size(1)) / inference::Relighter::cell;
    for (inference::Displacement& moved : scene.rope.warp) {
      moved.token += columns - 1 - 2 * (moved.token % columns);
      moved.column = static_cast<float>(columns - 1) - moved.column;
    }
    for (auto row = scene.rope.depth.begin(); row != scene.rope.depth.end(); row += columns)
      std::reverse(row, row + columns);
  }

  void recolour(const at::Tensor& order, double exposure) {
    for (const at::Tensor& map : {scene.clues.slice(2, 0, Clue::left), ratios, stakes}) {
      const at::Tensor colours = map.unflatten(2, {-1, 3});
      colours.copy_(colours.index_select(3, order.to(map.device())));
    }
    scene.clues.slice(2, 0, Clue::lifted).mul_(exposure);
  }

  /// Those of the ground and the objects as one.
  at::Tensor joined(const at::Tensor& both) const {
    return both.slice(2, 0, 3).lerp(both.slice(2, 3), scene.clues.narrow(2, Clue::arrived, 1));
  }

  void putRight() {
    const auto clue = [&](int first, int count = 1) { return scene.clues.narrow(2, first, count); };
    const at::Tensor old = clue(Clue::nearLeft) > clue(Clue::nearArrived), ground = ratios.slice(2, 0, 3);
    clue(Clue::draft, 3).mul_(joined(ratios).exp());
    clue(Clue::lifted, 3).add_(ground * old * (1 - clue(Clue::left)));
    clue(Clue::thrown, 3).add_(ground * ~old * (1 - clue(Clue::arrived)));
    ratios.zero_();
  }

  /// As a share of the draft's squared error.
  at::Tensor errorOf(const at::Tensor& guess) const { return ((guess - ratios).square() * stakes).sum(); }

  inference::LightScene scene;
  at::Tensor ratios, stakes;
};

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
    forgetting = 0.004;
  }

  /// The flow-matching loss, weighted by the square of the noise level and by what is at stake in the
  /// picture.
  double learn(const Lesson& lesson, at::Generator& generator, const inference::Pulse&) override {
    Exercise exercise(lesson, depth_);
    if (uniform(generator) < 0.5) exercise.mirror();
    const at::Tensor order = at::randperm(3, generator, at::kLong);
    exercise.recolour(order, 0.75 + 0.45 * uniform(generator));
    if (uniform(generator) < alreadyRight) exercise.putRight();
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
    const at::Tensor draft = exercise.scene.clues.narrow(2, Clue::draft, 3);
    const auto under = [&](const at::Tensor& ratios) { return draft * exercise.joined(ratios).exp(); };
    return inference::pictureOf(at::cat({draft, under(relit(exercise)), under(exercise.ratios)}, 1) * 2 - 1);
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
