#pragma once

#include "inference/backbones/backbone.h"
#include "training/loop/parts/learner.h"

namespace restage::training {

/// A backbone with a LoRA to train. Its lessons hold `streams`, the target first, `text` and perhaps
/// `pooled`.
class LoraLearner : public Learner {
 public:
  LoraLearner(const Regimen& regimen, const inference::TokenizerLoader& tokenizers);

  const inference::Backbone& backbone() const { return *backbone_; }
  Tensors encode(const inference::Request& request, const inference::Picture& target,
                 const inference::Pulse& pulse) const;

  /// The mean squared error of the velocity. Where gradients are on, it adds them to the parameters'.
  double flowLoss(const Lesson& lesson, float sigma, const at::Tensor& noise, const inference::Pulse& pulse);

  double learn(const Lesson& lesson, at::Generator& generator, const inference::Pulse& pulse) override;
  double score(const Lesson& lesson, const inference::Pulse& pulse) override;
  inference::Picture sample(const Lesson& lesson, const inference::Pulse& pulse) override;

 private:
  Regimen regimen_;
  std::unique_ptr<inference::Backbone> backbone_;
};

}  // namespace restage::training
