#pragma once

#include "inference/light/scene.h"
#include "training/loop/parts/learner.h"

namespace restage::training {

/// A lesson of the built-in engine that can be varied without rendering it again.
struct Exercise {
  Exercise(const Lesson& lesson, bool depth);

  /// Mirrors, shifts and recolours it at random, and makes its draft better or worse.
  void vary(at::Generator& generator);

  /// The ratios of the ground and the objects as one.
  at::Tensor joined(const at::Tensor& both) const;
  /// As a share of the draft's squared error.
  at::Tensor errorOf(const at::Tensor& guess) const;

  inference::LightScene scene;
  at::Tensor ratios, stakes;
};

}  // namespace restage::training
