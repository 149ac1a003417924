#include "inference/diffusion/schedule.h"

#include <cmath>

namespace restage::inference {

Schedule::Schedule(const std::filesystem::path& pipeline)
    : Schedule(Config(pipeline / "scheduler", "scheduler_config.json")) {}

Schedule::Schedule(const Config& config)
    : baseTokens_(config.number("base_image_seq_len", 256)),
      mostTokens_(config.number("max_image_seq_len", 4096)),
      baseMu_(config.number("base_shift", 0.5)),
      mostMu_(config.number("max_shift", 1.15)),
      fixedShift_(config.flag("use_dynamic_shifting", false) ? 0 : config.number("shift", 1)),
      last_(config.number("shift_terminal", 0)) {
  config.require("_class_name", "FlowMatchEulerDiscreteScheduler");
  if (config.has("time_shift_type")) config.require("time_shift_type", "exponential");
  for (const std::string key : {"use_karras_sigmas", "use_exponential_sigmas", "use_beta_sigmas",
                                "invert_sigmas", "stochastic_sampling"}) {
    if (config.flag(key, false)) config.refuse("its " + key + " must be false");
  }
}

double Schedule::mu(int64_t tokens) const {
  return std::lerp(baseMu_, mostMu_,
                   (static_cast<double>(tokens) - baseTokens_) / (mostTokens_ - baseTokens_));
}

std::vector<float> Schedule::sigmas(int steps, double mu) const {
  const double shift = fixedShift_ > 0 ? fixedShift_ : std::exp(mu);
  const auto shifted = [&](int step) {
    const double even = 1 - static_cast<double>(step) / steps;
    return shift * even / (1 + (shift - 1) * even);
  };
  const double stretch = last_ > 0 && steps > 1 ? (1 - last_) / (1 - shifted(steps - 1)) : 1;
  std::vector<float> levels(steps);
  for (int step = 0; step < steps; ++step)
    levels[step] = static_cast<float>(1 - (1 - shifted(step)) * stretch);
  return levels;
}

}  // namespace restage::inference
