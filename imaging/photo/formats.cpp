#include "imaging/photo/formats.h"

#include <algorithm>
#include <format>

#include "imaging/photo/libvips.h"

namespace restage {
namespace {

using vips::VImage;
using enum Format::Kind;
using enum ColourModel;

const std::vector<Format>& formats() {
  static const std::vector<Format> all{
      {jpeg, {"JPEG", {".jpg", ".jpeg"}}, {grey, rgb, cmyk}, 8, 65500},
      {png, {"PNG", {".png"}}, {grey, rgb}, 16, 65535},
      {tiff, {"TIFF", {".tif", ".tiff"}}, {grey, rgb, cmyk, lab}, 32, 65535},
      {webp, {"WebP", {".webp"}}, {rgb}, 8, 16383},
      {avif, {"AVIF", {".avif"}}, {rgb}, 12, 16384},
  };
  return all;
}

Bytes encodeJpeg(VImage image, const Original& picture, int quality, const Job& job) {
  if (picture.hasAlpha()) {
    const std::vector<double> white{picture.model == cmyk ? 0.0 : 255.0};
    image = image.flatten(VImage::option()->set("background", white));
  }
  return savedBy("jpegsave_buffer", image,
                 VImage::option()->set("Q", quality)->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF), job);
}

/// Eight bits a channel, as libvips holds them. Its own LabS2LabQ is off by one for negative values.
VImage packedLab(const VImage& image) {
  const VImage steps = (image / std::vector<double>{128, 256, 256}).rint();
  const VImage chroma = steps.extract_band(1, VImage::option()->set("n", 2)).cast(VIPS_FORMAT_CHAR);
  const VImage chromaBytes = chroma.copy(VImage::option()->set("format", VIPS_FORMAT_UCHAR));
  return steps[0]
      .cast(VIPS_FORMAT_UCHAR)
      .bandjoin(chromaBytes)
      .bandjoin(0)
      .copy(
          VImage::option()->set("coding", VIPS_CODING_LABQ)->set("interpretation", VIPS_INTERPRETATION_LABQ));
}

Bytes encodeTiff(VImage image, const Original& picture, const Job& job) {
  if (picture.model == lab && picture.bits == 8 && !picture.hasAlpha()) image = packedLab(image);
  const bool whole = picture.samples.depth() != CV_32F;
  const auto predictor = whole ? VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL : VIPS_FOREIGN_TIFF_PREDICTOR_NONE;
  Bytes file = savedBy("tiffsave_buffer", image,
                       VImage::option()
                           ->set("compression", VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE)
                           ->set("predictor", predictor)
                           ->set("level", 1)
                           ->set("resunit", VIPS_FOREIGN_TIFF_RESUNIT_INCH),
                       job);
  addExif(file, picture.metadata.exif);
  return file;
}

Bytes encodeAvif(const VImage& image, int bits, int quality, const Job& job) {
  return savedBy("heifsave_buffer", image,
                 VImage::option()
                     ->set("compression", VIPS_FOREIGN_HEIF_COMPRESSION_AV1)
                     ->set("Q", quality)
                     ->set("bitdepth", bits)
                     ->set("effort", 0)
                     ->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF),
                 job);
}

}  // namespace

bool Format::holdsColoursOf(const Original& original) const {
  return std::ranges::contains(models, original.model) &&
         (original.samples.depth() != CV_32F || kind == tiff);
}

std::vector<ExportFormat> exportFormats() {
  std::vector<ExportFormat> names;
  std::ranges::transform(formats(), std::back_inserter(names), &Format::names);
  return names;
}

Format formatFor(const std::filesystem::path& path, const cv::Size& size) {
  const std::string refusal = "Cannot write " + inQuotes(path) + ": ";
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), g_ascii_tolower);
  for (const Format& format : formats()) {
    if (!std::ranges::contains(format.names.extensions, extension)) continue;
    if (std::max(size.width, size.height) > format.longestSide) {
      throw Error(
          std::format("{}{} holds at most {} pixels a side", refusal, format.names.name, format.longestSide));
    }
    return format;
  }
  throw Error(refusal + "the name must end in .jpg, .png, .tif, .webp or .avif");
}

Bytes encodeAs(const Format& format, Original picture, std::optional<int> quality, const Job& job) {
  if (format.mostBits == 8 && picture.samples.depth() == CV_16U) {
    picture.samples.convertTo(picture.samples, CV_8U, fullScale(CV_8U) / fullScale(CV_16U));
  }
  VImage image = vipsView(picture);
  picture.metadata = exportedMetadata(picture.metadata);
  attachMetadata(image, picture.metadata, format.kind == jpeg);
  switch (format.kind) {
    case jpeg:
      return encodeJpeg(image, picture, quality.value_or(96), job);
    case tiff:
      return encodeTiff(image, picture, job);
    case webp:
      return savedBy(
          "webpsave_buffer", image,
          VImage::option()->set("lossless", !quality)->set("effort", 1)->set("Q", quality.value_or(20)), job);
    case avif:
      return encodeAvif(image, picture.bits == 8 || picture.bits == 10 ? picture.bits : format.mostBits,
                        quality.value_or(90), job);
    default:
      return savedBy("pngsave_buffer", image,
                     VImage::option()->set("compression", 2)->set("filter", VIPS_FOREIGN_PNG_FILTER_PAETH),
                     job);
  }
}

}  // namespace restage
