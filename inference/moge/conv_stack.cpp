#include "inference/moge/conv_stack.h"

namespace restage::inference {

ConvStack::ConvStack(const Weights& weights, const Config& config, const std::string& key) {
  config.require(key + "/res_block_in_norm", "none");
  config.require(key + "/res_block_hidden_norm", "none");
  const auto entry = [&](const char* list, int64_t level) {
    return key + "/" + list + "/" + std::to_string(level);
  };
  for (int64_t i = 0; i < levels; ++i) {
    const int64_t width = config.integer(entry("dim_res_blocks", i));
    Level level{Linear::pointwise(weights / "input_blocks" / i, config.integer(entry("dim_in", i)), width)};
    if (i > 0) {
      const Weights resampler = weights / "resamplers" / (i - 1);
      const int64_t before = config.integer(entry("dim_res_blocks", i - 1));
      if (config.text(entry("resamplers", i - 1)) != "bilinear") {
        config.require(entry("resamplers", i - 1), "conv_transpose");
        level.tiles = Linear::tiling(resampler / 0, before, width, 2);
      }
      level.smoothing.emplace(
          resampler / 1, ConvShape{.in = level.tiles ? width : before, .out = width, .repeatsBorder = true});
    }
    const ConvShape square{.in = width, .out = width, .repeatsBorder = true};
    for (int64_t block = 0; block < config.integer(entry("num_res_blocks", i)); ++block) {
      const Weights layers = weights / "res_blocks" / i / block / "layers";
      level.blocks.push_back({{layers / 2, square}, {layers / 5, square}});
    }
    levels_.push_back(std::move(level));
  }
}

std::vector<at::Tensor> ConvStack::operator()(const std::vector<at::Tensor>& inputs,
                                              const Pulse& pulse) const {
  std::vector<at::Tensor> maps;
  for (const Level& level : levels_) {
    at::Tensor map = level.input(inputs.at(maps.size()));
    if (level.smoothing) {
      const at::Tensor& before = maps.back();
      map.add_((*level.smoothing)(level.tiles ? unfoldTiles((*level.tiles)(before), 2)
                                              : resampled(before, map.size(0), map.size(1))));
    }
    for (const Residual& block : level.blocks) map = block(map);
    maps.push_back(map);
    pulse(static_cast<double>(maps.size()) / levels);
  }
  return maps;
}

}  // namespace restage::inference
