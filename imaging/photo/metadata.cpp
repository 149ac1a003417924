#include "imaging/photo/metadata.h"

#include <cmath>

#include "imaging/photo/libvips.h"
#include "imaging/photo/xmp.h"

namespace restage {
namespace {

using namespace std::string_view_literals;

enum Tag : uint16_t {
  software = 0x0131,
  artist = 0x013B,
  copyright = 0x8298,
  focalLength = 0x920A,
  recordedWidth = 0xA002,
  recordedHeight = 0xA003,
  sensorResolution = 0xA20E,
  sensorResolutionUnit = 0xA210,
  fullFrameFocalLength = 0xA405,
};

constexpr std::string_view photoshopHeader = "Photoshop 3.0\0"sv;
constexpr std::string_view iptcResource = "8BIM\x04\x04\0\0\0\0"sv;  // Then two bytes of length.

std::string_view textOf(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// What follows a big-endian length of two bytes.
std::string_view counted(std::string_view text) {
  return text.size() < 2 ? ""
                         : text.substr(2, static_cast<uchar>(text[0]) << 8 | static_cast<uchar>(text[1]));
}

/// In a JPEG the records lie among Photoshop's resources, which also hold a thumbnail.
Bytes unwrappedIptc(const Bytes& block) {
  std::string_view text = textOf(block);
  if (text.starts_with(photoshopHeader)) {
    const size_t at = text.find(iptcResource);
    text = at == std::string_view::npos ? "" : counted(text.substr(at + iptcResource.size()));
  }
  return {text.begin(), text.end()};
}

Bytes wrappedIptc(const Bytes& records) {
  constexpr size_t largest = 60'000;
  if (records.empty() || records.size() > largest) return {};
  std::string block = std::string(photoshopHeader).append(iptcResource);
  block += {static_cast<char>(records.size() >> 8), static_cast<char>(records.size())};
  block.append(textOf(records)).append(records.size() % 2, '\0');
  return {block.begin(), block.end()};
}

/// The text of the application record that has `number`.
std::string_view iptcText(const Bytes& records, char number) {
  constexpr size_t headerSize = 5;
  for (std::string_view rest = textOf(records); rest.size() >= headerSize && rest[0] == '\x1C';) {
    const std::string_view value = counted(rest.substr(3));
    if (rest[1] == 2 && rest[2] == number) return value;
    rest.remove_prefix(headerSize + value.size());
  }
  return {};
}

/// The diagonal in millimetres, for cameras that record no 35 mm equivalent. Those have large sensors; a
/// small figure means that the picture was shrunk and the sensor's resolution left as it was.
std::optional<double> sensorDiagonal(const ExifDirectory& camera, const cv::Size2d& recorded) {
  constexpr double smallest = 25, largest = 70;
  const double unit = numberIn(camera, sensorResolutionUnit).value_or(2);
  const double millimetres = unit == 2 ? 25.4 : unit == 3 ? 10 : 1;
  const double diagonal = std::hypot(recorded.width, recorded.height) * millimetres /
                          numberIn(camera, sensorResolution).value_or(0);
  return diagonal >= smallest && diagonal <= largest ? std::optional(diagonal) : std::nullopt;
}

double elongation(const cv::Size2d& size) {
  return std::abs(std::log(size.aspectRatio()));
}

}  // namespace

Metadata readMetadata(const vips::VImage& image, std::span<const unsigned char> file) {
  const Bytes exif = blobOf(image, VIPS_META_EXIF_NAME);
  Metadata metadata{readExif(exif.empty() ? file : exif), blobOf(image, VIPS_META_XMP_NAME),
                    unwrappedIptc(blobOf(image, VIPS_META_IPTC_NAME))};
  // libvips says 1 where the file says nothing.
  if (image.xres() > 1 && image.yres() > 1) metadata.pixelsPerMillimetre = {image.xres(), image.yres()};
  return metadata;
}

Metadata exportedMetadata(const Metadata& original) {
  Metadata metadata = original;
  metadata.xmp = exportedXmp(original.xmp, original.generated);
  if (!original.keepsPlace) metadata.exif.place.clear();
  metadata.exif.picture[software] = ExifValue::of("Restage");
  // Only JPEG and TIFF have a place for IPTC's records.
  constexpr char byline = 80, copyrightNotice = 116;
  for (const auto& [tag, record] : {std::pair(artist, byline), std::pair(copyright, copyrightNotice)}) {
    const std::string_view text = iptcText(original.iptc, record);
    if (!text.empty()) metadata.exif.picture.emplace(tag, ExifValue::of(text));
  }
  return metadata;
}

void attachMetadata(vips::VImage& image, const Metadata& metadata, bool forJpeg) {
  setBlob(image, VIPS_META_EXIF_NAME, writeExif(metadata.exif));
  setBlob(image, VIPS_META_XMP_NAME, metadata.xmp);
  setBlob(image, VIPS_META_IPTC_NAME, forJpeg ? wrappedIptc(metadata.iptc) : metadata.iptc);
}

std::optional<double> focalLengthOf(const Exif& exif, const cv::Size& size) {
  const auto number = [&](Tag tag) { return numberIn(exif.camera, tag).value_or(0); };
  const cv::Size2d recorded(number(recordedWidth), number(recordedHeight));
  constexpr double sameShape = 0.02;
  if (!recorded.empty() && std::abs(elongation(recorded) - elongation(size)) > sameShape) return {};

  double diagonals = number(fullFrameFocalLength) / std::hypot(36, 24);
  if (const auto sensor = sensorDiagonal(exif.camera, recorded); sensor && diagonals == 0) {
    diagonals = number(focalLength) / *sensor;
  }
  constexpr double widest = 0.2, longest = 50;
  if (diagonals < widest || diagonals > longest) return {};
  return diagonals * std::hypot(size.width, size.height);
}

}  // namespace restage
