#pragma once

#include <span>

#include "training/dataset/set.h"

namespace restage::dataset {

/// Path-traces sets with Cycles.
class Blender {
 public:
  /// Throws Error unless the settings' program, or the one on PATH, is Blender 3.4 or later.
  explicit Blender(const DatasetSettings& settings);

  /// Each of `takes` in linear light, denoised. They differ from the first only in their objects' poses and
  /// presence, and in the camera's.
  std::vector<cv::Mat3f> render(std::span<const Set> takes, const Job& job) const;

 private:
  std::string program_;
  int samples_;
};

/// The picture in Blender's multilayer file at `path`, with the noise taken out of its light.
cv::Mat3f denoised(const std::filesystem::path& path);

}  // namespace restage::dataset
