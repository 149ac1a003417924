#include "training/loop/parts/learner.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/tensor.h>

#include <random>

#include "inference/device.h"
#include "inference/layers/basic.h"

namespace restage::training {
namespace {

at::Device computingDevice() {
  return inference::usesGpu() ? at::kCUDA : at::kCPU;
}

}  // namespace

Lesson::Lesson(const std::filesystem::path& file, const Regimen& regimen)
    : tensors(inference::mapSafetensors(file).tensors) {
  if (regimen.depth) rope.depth = inference::valuesOf(tensors.at("depth"));
  const std::vector<float> warp = inference::valuesOf(tensors.at("warp"));
  for (size_t i = 0; regimen.warp && i + 3 < warp.size(); i += 4)
    rope.warp.push_back({static_cast<int>(warp[i]), static_cast<int>(warp[i + 1]), warp[i + 2], warp[i + 3]});
  for (auto& [name, tensor] : tensors)
    tensor = tensor.to(computingDevice(), at::kFloat, false, /*copy=*/true);
}

std::vector<uint8_t> encodeLesson(Tensors tensors, const inference::RopeEdit& rope) {
  std::vector<float> warp;
  for (const auto& [stream, token, row, column] : rope.warp)
    warp.insert(warp.end(), {static_cast<float>(stream), static_cast<float>(token), row, column});
  tensors["warp"] = at::tensor(warp);
  tensors["depth"] = at::tensor(rope.depth);
  return inference::encodeSafetensors({std::move(tensors)});
}

at::Generator generatorFor(uint64_t seed, uint64_t stream) {
  // libtorch's generator takes only 32 bits of a seed.
  std::array<uint32_t, 1> mixed{};
  std::seed_seq{seed, seed >> 32, stream, stream >> 32}.generate(mixed.begin(), mixed.end());
  return at::detail::createCPUGenerator(mixed[0]);
}

double uniform(at::Generator& generator) {
  return at::rand({}, generator, at::kDouble).item<double>();
}

at::Tensor Learner::enrol(const std::string& name, const at::Tensor& values) {
  return parameters[name] = values.to(computingDevice(), at::kFloat, false, /*copy=*/true).requires_grad_();
}

}  // namespace restage::training
