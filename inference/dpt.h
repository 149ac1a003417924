#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "inference/runtime.h"

namespace restage::inference {

/// The dense prediction transformer of Ranftl et al., for depth. Immutable, and safe across threads.
class Dpt {
 public:
  /// Loads a checkpoint in the layout of Intel/dpt-large, or throws CheckpointError.
  explicit Dpt(const std::filesystem::path& folder, Precision precision = Precision::automatic);
  ~Dpt();

  /// The side of the square pictures that it takes and gives.
  int side() const;

  /// a/z + b for each pixel of an sRGB picture, with a and b unknown.
  std::vector<float> disparity(std::span<const uint8_t> rgb, const Pulse& pulse = [](double) {}) const;

 private:
  struct Network;
  std::unique_ptr<const Network> network_;
};

}  // namespace restage::inference
