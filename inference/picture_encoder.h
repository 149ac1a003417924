#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "inference/runtime.h"

namespace restage::inference {

/// Features to compare pictures by, from transformers' DINOv2 or CLIP.
class PictureEncoder {
 public:
  /// Throws CheckpointError.
  explicit PictureEncoder(const std::filesystem::path& folder, Precision precision = Precision::fp32);

  /// The side that it was trained on, and the only one that CLIP takes. DINOv2 takes any multiples of
  /// `patch`.
  static constexpr int side = 224, patch = 14;

  int width() const { return width_; }

  /// [tokens, width] for 8-bit RGB: the whole picture's and then, from DINOv2, each patch's in row order.
  std::vector<float> features(std::span<const uint8_t> rgb, int rows, int columns) const {
    return run_(rgb, rows, columns);
  }

 private:
  int width_ = 0;
  std::function<std::vector<float>(std::span<const uint8_t>, int, int)> run_;
};

}  // namespace restage::inference
