#include "pipeline/engine.h"

namespace restage {

std::span<const Engine> engines() {
  using enum Demand;
  using inference::Family;
  static const std::vector<Engine> table = {
      {.name = "qwen",
       .summary = "RoPEMover on Qwen-Image-Edit-2511: slides, scales, removes and blends",
       .needs = "a GPU with 16 GB; hours on a CPU",
       .family = Family::qwenImage,
       .conditioning = Conditioning::rope,
       .steps = 40,
       .guidance = 4,
       .seed = 123,
       .suits = {removing, adding, sliding},
       .wantsGpu = true,
       .sigmoidGelu = true},
      {.name = "kontext",
       .summary = "Thinking in Boxes on FLUX.1 Kontext: turns up to 180° and orbits up to 60°",
       .needs = "a GPU with 16 GB; hours on a CPU",
       .family = Family::flux,
       .conditioning = Conditioning::layout,
       .steps = 28,
       .guidance = 3.5,
       .seed = 42,
       .suits = {sliding, turning, orbiting},
       .wantsGpu = true},
      {.name = "klein",
       .summary = "FLUX.2 klein 4B: finishes the draft's light, shadows and unseen sides",
       .needs = "a CPU with 16 GB, for some minutes, or a GPU with 8 GB",
       .family = Family::flux2,
       .conditioning = Conditioning::draft,
       .steps = 4,
       .suits = {removing, adding, sliding, turning, orbiting}},
      {.name = "builtin",
       .summary = "Restage's own small model: corrects the draft's light and shadows",
       .needs = "any CPU",
       .conditioning = Conditioning::draft,
       .steps = 2,
       .suits = {removing, sliding, turning}}};
  return table;
}

const std::map<std::string, Conditioning>& conditioningNames() {
  static const std::map<std::string, Conditioning> names = {
      {"draft", Conditioning::draft}, {"rope", Conditioning::rope}, {"layout", Conditioning::layout}};
  return names;
}

}  // namespace restage
