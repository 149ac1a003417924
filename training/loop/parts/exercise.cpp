#include "training/loop/parts/exercise.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/randperm.h>

namespace restage::training {
namespace {

using inference::Clue;

/// The share of drafts that are first put right, so that it learns to leave a good one alone.
constexpr double alreadyRight = 0.05;
/// The share that get faults of their own.
constexpr double spoilt = 0.5;

at::Tensor planar(const at::Tensor& map) {
  return map.permute({2, 0, 1}).contiguous();
}

/// Smooth noise of about unit deviation and of any scale, at the size of `like`.
at::Tensor blotches(const at::Tensor& like, at::Generator& generator) {
  const double side = 3 * std::pow(12, uniform(generator));
  const auto cells = [&](int axis) { return 2 + std::lround(static_cast<double>(like.size(axis)) / side); };
  return inference::enlarged(at::randn({1, cells(1), cells(2)}, generator).to(like.device()), like);
}

void mirror(Exercise& exercise) {
  inference::LightScene& scene = exercise.scene;
  for (at::Tensor* map : {&scene.clues, &exercise.ratios, &exercise.stakes}) *map = map->flip(2);
  const int columns = static_cast<int>(scene.clues.size(2)) / inference::Relighter::cell;
  for (inference::Displacement& moved : scene.rope.warp) {
    moved.token += columns - 1 - 2 * (moved.token % columns);
    moved.column = static_cast<float>(columns - 1) - moved.column;
  }
  for (auto row = scene.rope.depth.begin(); row != scene.rope.depth.end(); row += columns)
    std::reverse(row, row + columns);
}

/// By less than half a token, so that the tokens' positions still hold.
void shift(Exercise& exercise, at::Generator& generator) {
  for (const int axis : {1, 2}) {
    const int64_t length = exercise.ratios.size(axis), by = static_cast<int64_t>(7 * uniform(generator)) - 3;
    for (at::Tensor* map : {&exercise.scene.clues, &exercise.ratios, &exercise.stakes}) {
      const at::Tensor moved = map->roll(-by, axis);
      const int64_t first = by > 0 ? length - by : 0;
      moved.narrow(axis, first, std::abs(by)).copy_(map->narrow(axis, by > 0 ? length - 1 : 0, 1));
      *map = moved;
    }
  }
}

/// Lays another pattern over the whole scene, which changes no ratio.
void recolour(Exercise& exercise, at::Generator& generator) {
  const at::Tensor& clues = exercise.scene.clues;
  const at::Tensor order = at::randperm(3, generator, at::kLong).to(clues.device());
  for (const at::Tensor& map : {clues.slice(0, 0, Clue::left), exercise.ratios, exercise.stakes}) {
    const at::Tensor colours = map.unflatten(0, {-1, 3});
    colours.copy_(colours.index_select(1, order));
  }
  const at::Tensor pattern = blotches(clues, generator);
  const at::Tensor tint = at::randn({3, 1, 1}, generator).to(clues.device());
  const double strength = 0.08 * std::pow(uniform(generator), 2);
  const at::Tensor gain = (pattern * strength + tint * 0.08 + (0.4 * uniform(generator) - 0.25)).exp_();
  clues.slice(0, 0, Clue::lifted).unflatten(0, {2, 3}).mul_(gain);
}

/// Changes the draft's ground by `old` round the old place and by `fresh` round the new one.
void relight(Exercise& exercise, const at::Tensor& old, const at::Tensor& fresh) {
  const inference::LightScene& scene = exercise.scene;
  const at::Tensor open = 1 - scene.clue(Clue::arrived);
  scene.clue(Clue::draft, 3).mul_(((old + fresh) * open).exp_());
  scene.clue(Clue::lifted, 3).add_(old * (1 - 6 * scene.clue(Clue::left)).clamp_(0, 1));
  scene.clue(Clue::thrown, 3).add_(fresh * (6 * open - 5).clamp_(0, 1));
  exercise.ratios.slice(0, 0, 3).sub_(old + fresh);
}

void putRight(Exercise& exercise) {
  const inference::LightScene& scene = exercise.scene;
  const at::Tensor old = scene.clue(Clue::nearLeft) > scene.clue(Clue::nearArrived);
  const at::Tensor ground = exercise.ratios.slice(0, 0, 3);
  relight(exercise, ground * old, ground * ~old);
  scene.clue(Clue::draft, 3).mul_((exercise.ratios.slice(0, 3) * scene.clue(Clue::arrived)).exp_());
  exercise.ratios.zero_();
}

/// Leaves rests of the old shadow, blotches in the hole, and lumps in the new shadow.
void spoil(Exercise& exercise, at::Generator& generator) {
  const inference::LightScene& scene = exercise.scene;
  const auto fault = [&](double most) {
    const double size = most * uniform(generator);
    return blotches(scene.clues, generator) * size;
  };
  const at::Tensor rests = scene.clue(Clue::lifted, 3).clamp(0, 0.4) * fault(0.4);
  const at::Tensor patches = scene.clue(Clue::left) * fault(0.04);
  const at::Tensor lumps = scene.clue(Clue::thrown, 3).clamp(-0.4, 0) * fault(0.5);
  relight(exercise, rests + patches, lumps);
}

}  // namespace

Exercise::Exercise(const Lesson& lesson, bool depth)
    : scene{planar(lesson.tensors.at("clues")), lesson.tensors.at("summary"), lesson.rope},
      ratios(planar(lesson.tensors.at("ratios"))),
      stakes(planar(lesson.tensors.at("stakes"))) {
  if (!depth) scene.clue(Clue::height).zero_();
}

void Exercise::vary(at::Generator& generator) {
  if (uniform(generator) < 0.5) mirror(*this);
  shift(*this, generator);
  recolour(*this, generator);
  if (uniform(generator) < alreadyRight) putRight(*this);
  if (uniform(generator) < spoilt) spoil(*this, generator);
}

at::Tensor Exercise::joined(const at::Tensor& both) const {
  return both.slice(0, 0, 3).lerp(both.slice(0, 3), scene.clue(Clue::arrived));
}

at::Tensor Exercise::errorOf(const at::Tensor& guess) const {
  return ((guess - ratios).square() * stakes).sum();
}

}  // namespace restage::training
