#pragma once

// Keeps libvips from defining macros such as Rect.
#define VIPS_DISABLE_COMPAT
#include <vips/vips8>

#include "imaging/photo/original.h"

namespace restage {

/// Starts libvips, once, with only the loaders of photo formats.
void startVips();

/// libvips's reason for its last failure, on one line.
std::string vipsCause();

/// A view of `original`'s samples, which must outlive it, with its profile.
vips::VImage vipsView(const Original& original);

Bytes blobOf(const vips::VImage& image, const char* field);
void setBlob(vips::VImage& image, const char* field, const Bytes& bytes);

/// The file that a libvips saver, such as "pngsave_buffer", makes of `image`. Takes over `options`.
Bytes savedBy(const char* saver, const vips::VImage& image, vips::VOption* options, const Job& job = {});

/// The press profile that stands in where a CMYK file has none.
Bytes defaultCmykProfile();

}  // namespace restage
