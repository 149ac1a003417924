#pragma once

#include "core/files.h"
#include "core/raster.h"

namespace restage {

/// A mask as people save them: light on dark at any depth and in any colour, or as transparency. Trimmed, and
/// turned upright. Throws Error if it cannot be read, is empty, or is not of the photo's size.
Mask readMask(const std::filesystem::path& path, const cv::Size& photoSize, const Job& job = {});

/// Throw Error unless `path` can be written, is none of `inputs`, and names a format that keeps every value:
/// PNG or TIFF for a mask, TIFF for depth.
void checkMaskOutput(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});
void checkDepthOutput(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});

/// `values` of one channel, exactly, at their own depth.
Output encodeGrey(const std::filesystem::path& path, const cv::Mat& values);

/// An 8-bit grey picture of the photo's size.
Output encodeMask(const std::filesystem::path& path, const Mask& mask, const cv::Size& photoSize);
void writeMask(const std::filesystem::path& path, const Mask& mask, const cv::Size& photoSize);

/// A TIFF of 32-bit floats.
Output encodeDepth(const std::filesystem::path& path, const cv::Mat1f& depth);
void writeDepth(const std::filesystem::path& path, const cv::Mat1f& depth);

}  // namespace restage
