#pragma once

#include "core/raster.h"
#include "imaging/photo/original.h"

namespace restage {

/// Gathers the layers of a Photoshop file, from the bottom up.
class PsdWriter {
 public:
  struct Layer {
    std::string name;
    cv::Point origin;
    cv::Mat colours;  ///< Of the picture's model and depth.
    cv::Mat alpha;    ///< May be empty.
    cv::Mat mask;     ///< Likewise; nothing shows beyond it.
    const char* blending = "norm";
    bool clipped = false;  ///< To the layer below.
    bool hidden = false;
  };

  void add(const Layer& layer);

  /// The file, with `picture` as its composite, which is RGB or grey at 8 or 16 bits. Throws Error over 2 GB.
  Bytes finish(const Original& picture) const;

 private:
  int count_ = 0;
  Bytes records_;
  Bytes planes_;
};

}  // namespace restage
