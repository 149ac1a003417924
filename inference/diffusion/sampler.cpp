#include "inference/diffusion/sampler.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/tensor.h>

#include "inference/diffusion/shortcuts.h"

namespace restage::inference {
namespace {

/// Between the last level that RoPEMover's 40 steps warp, 0.647, and the first that they do not, 0.623.
constexpr float lowestWarpedSigma = 0.635F;

/// Drawn on the CPU in the shape that the backbone's own pipeline draws, so that a seed means the same.
at::Tensor noiseLike(const at::Tensor& map, bool drawnPacked, uint64_t seed) {
  const at::Tensor shape = toBatch(drawnPacked ? map : unpacked(map));
  const at::Tensor noise =
      fromBatch(at::randn(shape.sizes(), at::detail::createCPUGenerator(seed), at::kFloat));
  return (drawnPacked ? noise : packed(noise)).to(map.device());
}

}  // namespace

bool isWarped(const RopeEdit& rope, int step, float sigma) {
  return rope.warpSteps ? step < *rope.warpSteps : sigma > lowestWarpedSigma;
}

at::Tensor followFlow(at::Tensor noise, const std::vector<float>& sigmas,
                      const std::function<at::Tensor(const at::Tensor&, int)>& velocityAt) {
  for (int step = 0; step < std::ssize(sigmas); ++step)
    noise = noise +
            velocityAt(noise, step) * ((step + 1 < std::ssize(sigmas) ? sigmas[step + 1] : 0) - sigmas[step]);
  return noise;
}

at::Tensor sample(Backbone& backbone, const Request& request, std::span<const Text> texts,
                  std::span<const at::Tensor> references, const Pulse& pulse,
                  const std::function<void(const Step&)>& observe) {
  const at::Tensor& first = references.front();
  const Grid grid{first.size(0), first.size(1)};
  constexpr int mostDistilledSteps = 8;
  const bool few = request.fast && request.steps <= mostDistilledSteps && request.guidance == 1;
  const std::vector<float> sigmas = (few ? backbone.distilled.value_or(backbone.schedule) : backbone.schedule)
                                        .sigmas(request.steps, backbone.mu(grid, request.steps));
  const Modulations modulations =
      backbone.transformer.modulations(sigmas, request.guidance, texts.front(), [&](double) { pulse(0); });
  std::vector<at::Tensor> streams{noiseLike(first, backbone.drawsNoisePacked, request.seed)};
  streams.insert(streams.end(), references.begin(), references.end());

  std::vector<Prompted> prompts(texts.size());
  std::optional<bool> tablesWarped;
  Shortcuts passes(backbone.transformer, modulations, request);
  return followFlow(streams.front(), sigmas, [&](const at::Tensor& target, int step) {
    streams.front() = target;
    const bool warped = isWarped(request.rope, step, sigmas[step]);
    const bool changed =
        std::exchange(tablesWarped, warped) != warped && (step == 0 || !request.rope.warp.empty());
    for (size_t i = 0; i < texts.size() && changed; ++i) {
      const at::Tensor& text = texts[i].tokens;
      prompts[i] = {text,
                    backbone.positions.table(text.size(0), std::ssize(streams), grid, request.rope, warped)
                        .to(first.device())};
    }

    const at::Tensor latents = at::cat(streams).flatten(0, 1);
    const std::vector<at::Tensor> velocities =
        passes(latents, grid.tokens(), prompts, step, changed,
               partOf(pulse, 1.0 * step / request.steps, (step + 1.0) / request.steps));
    at::Tensor guided =
        (texts.size() > 1 ? velocities[1].lerp(velocities[0], request.guidance) : velocities[0])
            .view(first.sizes());
    observe(
        {step, at::tensor(sigmas), latents, prompts[0].rope, velocities[0], target - guided * sigmas[step]});
    return guided;
  });
}

}  // namespace restage::inference
