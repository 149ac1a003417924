#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "inference/runtime.h"

namespace restage::inference {

/// MoGe-2 of Wang et al., for metric geometry from one picture. Immutable, and safe across threads.
class Moge {
 public:
  /// What each pixel of a picture shows, in row order.
  struct Points {
    std::vector<float> xyz;    ///< In the camera's frame, but for an unknown shift along z and for `scale`.
    std::vector<float> valid;  ///< Above a half where there is a surface, and not sky.
    float scale = 1;           ///< Metres per unit of `xyz`.
  };

  /// Loads model.pt in the layout of Ruicheng/moge-2-vits-normal, or throws CheckpointError.
  explicit Moge(const std::filesystem::path& folder, Precision precision = Precision::automatic);
  ~Moge();

  /// Looks at an sRGB picture of any size as about `tokens` patches; it was trained on 1200 to 3600.
  Points points(
      std::span<const uint8_t> rgb, int width, int height, int tokens,
      const Pulse& pulse = [](double) {}) const;

 private:
  struct Network;
  std::unique_ptr<const Network> network_;
};

}  // namespace restage::inference
