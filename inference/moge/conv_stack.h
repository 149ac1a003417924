#pragma once

#include "inference/layers/basic.h"
#include "inference/weights/config.h"

namespace restage::inference {

/// MoGe's neck and each of its heads: levels of doubling size, each of which takes in one map and gives one.
class ConvStack {
 public:
  static constexpr int64_t levels = 5;

  /// `key` is where `config` describes it.
  ConvStack(const Weights& weights, const Config& config, const std::string& key);

  /// Calls `pulse` after each level.
  std::vector<at::Tensor> operator()(const std::vector<at::Tensor>& inputs, const Pulse& pulse) const;

 private:
  struct Level {
    Linear input;
    std::optional<Linear> tiles;    ///< Enlarges the level before; without it, that is interpolated.
    std::optional<Conv> smoothing;  ///< Follows the enlargement. The first level has neither.
    std::vector<Residual> blocks;
  };

  std::vector<Level> levels_;
};

}  // namespace restage::inference
