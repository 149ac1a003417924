#pragma once

#include <memory>

#include "core/files.h"
#include "core/raster.h"

namespace restage {

/// A display's colours. Cheap to copy, and safe across threads.
class Monitor {
 public:
  /// Without an RGB profile that can be converted into, it is taken for sRGB.
  explicit Monitor(const Bytes& profile = {});

  /// The display's values for sRGB with straight alpha. It may share the pixels of `srgb`.
  cv::Mat4b valuesFor(const cv::Mat4b& srgb) const;

 private:
  std::shared_ptr<void> transform_;
};

}  // namespace restage
