#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/files.h"
#include "core/job.h"
#include "core/raster.h"

namespace restage {

/// New pixels for part of a photo. Only those where `region` is non-zero replace the original's.
struct Retouch {
  Patch patch;
  cv::Mat1b region;  ///< The size of the patch.
  bool generated =
      false;  ///< Whether a diffusion model had a hand in it, which the export's metadata then says.
};

/// A format that photos are exported in.
struct ExportFormat {
  std::string name;
  std::vector<std::string> extensions;  ///< In lower case, with their dots; the usual one first.
};

std::vector<ExportFormat> exportFormats();

/// What an export may do beyond keeping the photo as it is.
struct ExportOptions {
  std::optional<int> longest;  ///< The most pixels along a side. It is never enlarged.
  bool srgb = false;
  std::optional<int> quality;  ///< From 1 to 100, for JPEG, AVIF and WebP, which is otherwise lossless.
  std::string label;           ///< To write in a corner.
  bool keepsPlace = false;     ///< Whether EXIF's GPS position stays.

  bool operator==(const ExportOptions&) const = default;
};

inline constexpr size_t longestLabel = 400;  ///< In bytes.

/// One step from the original toward the edit, which becomes a layer.
struct Sheet {
  enum class Kind { plate, shade, masked };

  std::string name;
  Kind kind = Kind::plate;
  std::function<std::vector<Retouch>(const Job&)> draw;  ///< The picture with this and all earlier sheets.
  Mask cover;  ///< Of a masked one. Without it, all that it changes.
};

/// An upright photograph in its own sample type and profile. Immutable, cheap to copy, safe across threads.
class Photo {
 public:
  /// Throws Error for a file that is missing, cut short, too large or not a photo.
  static Photo open(const std::filesystem::path& path, const Job& job = {});
  /// The same from a file's bytes; `name` is for messages.
  static Photo decode(Bytes bytes, const std::string& name, const Job& job = {});
  /// From 8-bit or 16-bit sRGB pixels, with or without alpha.
  static Photo fromSrgb(const cv::Mat& pixels);

  /// The bytes that it was decoded from, if any.
  std::span<const unsigned char> file() const;
  cv::Size size() const;
  cv::Rect frame() const { return frameOf(size()); }
  /// In pixels, where the file records the lens.
  std::optional<double> focalLength() const;

  /// `area`, which lies within the frame, at full size.
  LinearImage linear(const cv::Rect& area) const;
  /// `area` resized to `size`. The time follows `size`, not `area`, so it can be called for every frame
  /// drawn.
  LinearImage linear(const cv::Rect& area, const cv::Size& size) const;
  /// The same in 8-bit sRGB over mid grey, as networks and analysis want it.
  cv::Mat3b srgb(const cv::Rect& area, const cv::Size& size) const;

  /// Writes the photo with `retouches`, which do not overlap, in the format that the extension names.
  /// The file appears whole or not at all.
  void save(const std::filesystem::path& path, std::span<const Retouch> retouches, const Job& job = {}) const;
  /// What save would write.
  Output encode(const std::filesystem::path& path, std::span<const Retouch> retouches, const Job& job = {},
                const ExportOptions& options = {}) const;
  /// A Photoshop file of the original and `sheets`, whose layers give the same picture.
  Output encodeLayers(const std::filesystem::path& path, std::span<const Sheet> sheets,
                      const Job& job = {}) const;

  /// Throws Error if save would refuse `path`, or if it is one of `inputs`. Quick, and changes nothing.
  void checkExport(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {},
                   const ExportOptions& options = {}) const;
  /// The extension, with its dot, to suggest for an export: it keeps the photo's depth, alpha and colours.
  std::string defaultExtension() const;

 private:
  struct Data;
  explicit Photo(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  std::shared_ptr<const Data> data_;
};

}  // namespace restage
