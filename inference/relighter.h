#pragma once

#include <array>
#include <span>

#include "inference/diffusion.h"

namespace restage::inference {

/// The first channel of each thing that the built-in engine is told about a sample of the draft. Those up to
/// `left` have three channels. Ratios are logarithms of gains in perceptual values.
struct Clue {
  enum : int {
    draft = 0,
    photo = 3,
    lifted = 6,      ///< The ratio by which the draft took old shadows out.
    thrown = 9,      ///< The ratio by which it put new ones in.
    oldMirror = 12,  ///< The light that a mirror for a support would have shown of what has gone,
    newMirror = 15,  ///< and would show of what has come.
    left = 18,       ///< The coverage of what has gone.
    arrived,         ///< That of what has come.
    nearLeft,        ///< From 1 on those things to 0 far from them.
    nearArrived,
    belowLeft,  ///< The same, times how far below their feet it lies.
    belowArrived,
    height,        ///< Above the ground, from 0 to 1.
    oldShadow,     ///< The ratios that proxies cast under the fitted lights: that of what has gone,
    newShadow,     ///< of what has come,
    othersShadow,  ///< and of what stays.
    shading,       ///< How much more of the last falls on what has come than before.
    count
  };
};

/// A window of a draft. Its sides are multiples of Relighter::cell.
struct LightRequest {
  int width = 0;
  int height = 0;
  std::vector<float> clues;        ///< [height, width, Clue::count]
  std::array<float, 4> summary{};  ///< Whether anything goes; how far things turn, grow and rise.
  RopeEdit rope;                   ///< Stream 1 is the photo.
  int steps = 2;
  uint64_t seed = 0;
};

/// [height, width, 6]: the ratio by which the ground is to be relit, and then that for what has arrived.
using Relighting = std::vector<float>;

/// The built-in engine's network. It draws no picture, only the light that a draft lacks.
class Relighter {
 public:
  static constexpr int cell = 8;

  /// From a safetensors file's bytes. Throws CheckpointError, with `name` in it.
  Relighter(std::span<const uint8_t> weights, const std::string& name);
  ~Relighter();

  /// `preview` is shown where each step is heading.
  Relighting run(const LightRequest& request, const Pulse& pulse,
                 const std::function<void(const Relighting&)>& preview = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace restage::inference
