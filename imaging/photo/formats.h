#pragma once

#include "imaging/photo.h"
#include "imaging/photo/original.h"

namespace restage {

/// What an export format can hold.
struct Format {
  enum class Kind { jpeg, png, tiff, webp, avif };

  Kind kind;
  ExportFormat names;
  std::vector<ColourModel> models;
  int mostBits;
  int longestSide;

  /// Whether it takes these colours as they are, if at fewer bits.
  bool holdsColoursOf(const Original& original) const;
};

/// The format that `path`'s extension names. Throws Error if there is none, or if `size` is too large for it.
Format formatFor(const std::filesystem::path& path, const cv::Size& size);

/// The file for `picture`, whose colours `format` holds. Its samples may be overwritten.
Bytes encodeAs(const Format& format, Original picture, std::optional<int> quality, const Job& job);

}  // namespace restage
