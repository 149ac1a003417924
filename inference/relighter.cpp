#include "inference/relighter.h"

#include "inference/layers/inferring.h"
#include "inference/light/network.h"
#include "inference/weights/safetensors.h"

namespace restage::inference {

struct Relighter::State {
  LightNetwork network;
  at::Device device;
};

Relighter::Relighter(std::span<const uint8_t> weights, const std::string& name) {
  const Inferring inferring;
  Safetensors file = viewSafetensors(weights, name);
  for (auto& [key, tensor] : file.tensors) tensor = tensor.clone();
  const Weights own(name, std::move(file.tensors), Precision::fp32);
  state_ = std::make_unique<State>(LightNetwork(own), own.device());
}

Relighter::~Relighter() = default;

Relighting Relighter::run(const LightRequest& request, const Pulse& pulse,
                          const std::function<void(const Relighting&)>& preview) {
  const Inferring inferring;
  const auto relighting = [](const at::Tensor& ratios) { return valuesOf(ratios.permute({1, 2, 0})); };
  const auto observe = [&](const at::Tensor& ratios, int step) {
    requireFinite(ratios, "The built-in engine");
    pulse((step + 1.0) / request.steps);
    if (preview) preview(relighting(ratios));
  };
  return relighting(
      state_->network.sample(LightScene::of(request, state_->device), request.steps, request.seed, observe));
}

}  // namespace restage::inference
