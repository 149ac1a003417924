#pragma once

#include <ATen/core/Generator.h>

#include "inference/weights/safetensors.h"
#include "training/loop/trainer.h"

namespace restage::training {

using Tensors = std::map<std::string, at::Tensor>;

/// A lesson's tensors, on the device.
struct Lesson {
  Lesson(const std::filesystem::path& file, const Regimen& regimen);

  Tensors tensors;
  inference::RopeEdit rope;  ///< Less what the regimen leaves out.
};

std::vector<uint8_t> encodeLesson(Tensors tensors, const inference::RopeEdit& rope);

/// A generator that depends on these alone. It is on the CPU, so that it is the same on every device.
at::Generator generatorFor(uint64_t seed, uint64_t stream);
/// From 0 to 1.
double uniform(at::Generator& generator);

/// A network with its loss.
class Learner {
 public:
  virtual ~Learner() = default;

  /// The loss at a noise level and a noise from `generator`. Its gradients are added to the parameters'.
  virtual double learn(const Lesson& lesson, at::Generator& generator, const inference::Pulse& pulse) = 0;
  /// How well it does; higher is better.
  virtual double score(const Lesson& lesson, const inference::Pulse& pulse) = 0;
  virtual inference::Picture sample(const Lesson& lesson, const inference::Pulse& pulse) = 0;

  /// By their names in the weights' file. They keep their addresses.
  Tensors parameters;
  /// By how much a running average of them forgets at each step; 1 where the last values are wanted.
  double forgetting = 1;

 protected:
  /// A new parameter that starts from `values`.
  at::Tensor enrol(const std::string& name, const at::Tensor& values);
};

std::unique_ptr<Learner> lightLearner(const Regimen& regimen);

}  // namespace restage::training
