#pragma once

#include <opencv2/core.hpp>
#include <string>

#include "imaging/photo/metadata.h"

namespace restage {

enum class ColourModel { grey, rgb, cmyk, lab };

/// A picture as its file holds it, turned upright.
struct Original {
  /// The model's channels, then straight alpha if there is any. CV_8U, CV_16U or CV_32F, which runs from 0
  /// to 1. Lab is CV_16S, scaled as in TIFF.
  cv::Mat samples;
  ColourModel model = ColourModel::rgb;
  int bits = 8;   ///< How many of each sample's bits the file held.
  Bytes profile;  ///< ICC; empty where the file has none that suits its model.
  Metadata metadata;
  std::string extension;  ///< The usual one for the file's format.

  int colours() const { return model == ColourModel::grey ? 1 : model == ColourModel::cmyk ? 4 : 3; }
  bool hasAlpha() const { return samples.channels() > colours(); }
};

/// The sample that stands for 1 at an OpenCV `depth`.
inline double fullScale(int depth) {
  return depth == CV_8U ? 255 : depth == CV_16U ? 65535 : depth == CV_16S ? 32767 : 1;
}

/// Throws Error, naming `name`, for bytes that are cut short, too large or not a picture.
Original decodeOriginal(std::span<const unsigned char> bytes, const std::string& name, const Job& job);

}  // namespace restage
