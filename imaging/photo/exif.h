#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/files.h"

/// EXIF is TIFF's directory structure. libvips and libexif handle it in every format but TIFF itself, so it
/// is read and written here, for all formats alike.
namespace restage {

struct ExifValue {
  enum Type : uint16_t { ascii = 2, u16 = 3, u32 = 4, ratio = 5 };

  uint16_t type = ascii;
  uint32_t count = 0;
  Bytes bytes;  ///< Little-endian.

  static ExifValue of(std::string_view text);
  bool operator==(const ExifValue&) const = default;
};

using ExifDirectory = std::map<uint16_t, ExifValue>;

/// The tags that describe a photograph. Those for its thumbnail and pixel layout are never read.
struct Exif {
  ExifDirectory picture;
  ExifDirectory camera;
  bool adobeRgb = false;  ///< Cameras say so here rather than embed the profile.
  ExifDirectory place;    ///< The GPS position.

  bool operator==(const Exif&) const = default;
};

/// The first value of a tag, if it is a whole number or a ratio.
std::optional<double> numberIn(const ExifDirectory& directory, uint16_t tag);

/// From an EXIF block or a TIFF file. Whatever is damaged or oversized is left out.
Exif readExif(std::span<const unsigned char> bytes);

/// An EXIF block.
Bytes writeExif(const Exif& exif);

/// Adds `exif` to the first picture of a little-endian TIFF file.
void addExif(Bytes& tiff, const Exif& exif);

}  // namespace restage
