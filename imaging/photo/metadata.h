#pragma once

#include <optional>

#include "imaging/photo/original.h"

namespace vips {
class VImage;
}

namespace restage {

Metadata readMetadata(const vips::VImage& image);

/// Gives `image` what an edited picture may carry of `metadata`, and marks it as edited.
void attachMetadata(vips::VImage& image, const Metadata& metadata);

/// In pixels, for a picture of `size`.
std::optional<double> focalLengthOf(const Metadata& metadata, const cv::Size& size);

}  // namespace restage
