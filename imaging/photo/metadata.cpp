#include "imaging/photo/metadata.h"

#include <cmath>

#include "imaging/photo/libvips.h"

namespace restage {

Metadata readMetadata(const vips::VImage& image) {
  Metadata metadata;
  metadata.pixelsPerMillimetre = {image.xres(), image.yres()};
  char** fields = vips_image_get_fields(image.get_image());
  for (char** field = fields; *field != nullptr; ++field) {
    if (std::string_view(*field).starts_with("exif-ifd"))
      metadata.exifFields[*field] = image.get_string(*field);
  }
  g_strfreev(fields);
  return metadata;
}

void attachMetadata(vips::VImage& image, const Metadata& metadata) {
  for (const auto& [name, value] : metadata.exifFields) {
    if (name == "exif-ifd0-Copyright") image.set(name.c_str(), value.c_str());
  }
}

std::optional<double> focalLengthOf(const Metadata& metadata, const cv::Size& size) {
  const auto field = metadata.exifFields.find("exif-ifd2-FocalLengthIn35mmFilm");
  if (field == metadata.exifFields.end()) return {};
  const double length = std::strtod(field->second.c_str(), nullptr);
  if (length <= 0) return {};
  return length * std::hypot(size.width, size.height) / std::hypot(36, 24);
}

}  // namespace restage
