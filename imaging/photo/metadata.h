#pragma once

#include <opencv2/core.hpp>
#include <optional>

#include "imaging/photo/exif.h"

namespace vips {
class VImage;
}

namespace restage {

/// What a file says about its picture, colour aside.
struct Metadata {
  Exif exif;
  Bytes xmp;
  Bytes iptc;  ///< IIM records, without Photoshop's wrapping.
  cv::Point2d pixelsPerMillimetre{72 / 25.4, 72 / 25.4};
  bool generated = false;  ///< Whether a diffusion model has drawn part of the edit.
  bool keepsPlace = false;
};

/// `image` has been loaded from `file`.
Metadata readMetadata(const vips::VImage& image, std::span<const unsigned char> file);

/// What an edited picture carries of `original`.
Metadata exportedMetadata(const Metadata& original);

/// For libvips's savers. The one for TIFF leaves out EXIF, which addExif supplies.
void attachMetadata(vips::VImage& image, const Metadata& metadata, bool forJpeg);

/// In pixels, for a picture of `size`. Nothing where it is unrecorded, or the picture has been cropped since.
std::optional<double> focalLengthOf(const Exif& exif, const cv::Size& size);

}  // namespace restage
