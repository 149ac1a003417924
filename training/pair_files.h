#pragma once

#include <algorithm>
#include <optional>

#include "core/files.h"

namespace restage {

/// What `folder` holds, in the order of the names. Nothing if it cannot be read.
inline std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder) {
  std::error_code unreadable;
  std::vector<std::filesystem::path> entries{std::filesystem::directory_iterator(folder, unreadable), {}};
  std::ranges::sort(entries);
  return entries;
}

/// The picture in `folder` whose name, less its extension, is one of `stems`.
inline std::optional<std::filesystem::path> pictureIn(const std::filesystem::path& folder,
                                                      std::span<const char* const> stems) {
  constexpr std::array extensions{".jpg",  ".jpeg", ".png",  ".tif", ".tiff",
                                  ".webp", ".heic", ".heif", ".avif"};
  for (const std::filesystem::path& file : entriesOf(folder)) {
    std::string extension = file.extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    if (std::ranges::contains(stems, file.stem()) && std::ranges::contains(extensions, extension))
      return file;
  }
  return std::nullopt;
}

/// The same; throws Error if there is none.
inline std::filesystem::path requiredPicture(const std::filesystem::path& folder,
                                             std::span<const char* const> stems) {
  if (const auto file = pictureIn(folder, stems)) return *file;
  throw Error("It has no picture named " + inQuotes(stems.front()));
}

}  // namespace restage
