#include "imaging/photo/original.h"

#include <libheif/heif.h>

#include <format>

#include "imaging/photo/libvips.h"
#include "imaging/photo/profile.h"

namespace restage {
namespace {

using vips::VImage;

constexpr int mostMegapixels = 268;  // 16384 × 16384
constexpr int longestSide = 65535;

void checkSize(const VImage& image) {
  const int64_t pixels = int64_t{image.width()} * image.height();
  if (pixels / 1'000'000 > mostMegapixels || std::max(image.width(), image.height()) > longestSide) {
    throw Error(std::format("it has {}x{} pixels, and the limit is {} megapixels and {} a side",
                            image.width(), image.height(), mostMegapixels, longestSide));
  }
  // Its samples, an export of them, and its reduced copies.
  requireMemory(pixels * (2 * static_cast<int64_t>(VIPS_IMAGE_SIZEOF_PEL(image.get_image())) + 2), "it");
}

ColourModel modelOf(const VImage& image) {
  switch (image.interpretation()) {
    case VIPS_INTERPRETATION_CMYK:
      return ColourModel::cmyk;
    case VIPS_INTERPRETATION_LAB:
    case VIPS_INTERPRETATION_LABQ:
    case VIPS_INTERPRETATION_LABS:
      return ColourModel::lab;
    default:
      return image.bands() < 3 ? ColourModel::grey : ColourModel::rgb;
  }
}

int depthOf(const VImage& image, ColourModel model) {
  if (model == ColourModel::lab) return CV_16S;
  if (image.format() == VIPS_FORMAT_UCHAR) return CV_8U;
  if (image.format() == VIPS_FORMAT_USHORT) return CV_16U;
  if (image.format() == VIPS_FORMAT_FLOAT) return CV_32F;
  throw Error("its samples are not 8-bit, 16-bit or 32-bit float");
}

std::string extensionOf(const VImage& image) {
  const std::string_view loader = image.get_string(VIPS_META_LOADER);
  if (loader.starts_with("jpeg")) return ".jpg";
  if (loader.starts_with("tiff")) return ".tif";
  return loader.starts_with("heif") ? ".heif" : loader.starts_with("webp") ? ".webp" : ".png";
}

/// HEIF and AVIF may name their primaries instead of embedding a profile, and libvips does not pass them on.
Bytes profileOfNamedPrimaries(std::span<const unsigned char> bytes) {
  const std::shared_ptr<heif_context> file(heif_context_alloc(), heif_context_free);
  heif_image_handle* picture = nullptr;
  heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size(), nullptr);
  if (heif_context_get_primary_image_handle(file.get(), &picture).code != heif_error_Ok) return {};
  heif_color_profile_nclx* named = nullptr;
  const heif_error error = heif_image_handle_get_nclx_color_profile(picture, &named);
  heif_image_handle_release(picture);
  if (error.code != heif_error_Ok) return {};
  const heif_color_primaries primaries = named->color_primaries;
  heif_nclx_color_profile_free(named);
  if (primaries == heif_color_primaries_SMPTE_EG_432_1) return standardProfile(RgbSpace::displayP3);
  return primaries == heif_color_primaries_ITU_R_BT_2020_2_and_2100_0 ? standardProfile(RgbSpace::rec2020)
                                                                      : Bytes();
}

Bytes impliedProfile(const Original& original, std::span<const unsigned char> bytes) {
  if (original.model != ColourModel::rgb) return {};
  if (original.metadata.exif.adobeRgb) return standardProfile(RgbSpace::adobeRgb);
  return original.extension == ".heif" ? profileOfNamedPrimaries(bytes) : Bytes();
}

/// Decodes top to bottom, so that no second copy of the picture is held.
cv::Mat samplesOf(const VImage& image, int depth, const Job& job) {
  struct Sink {
    cv::Mat samples;
    const Job& job;
  } sink{cv::Mat(image.height(), image.width(), CV_MAKETYPE(depth, image.bands())), job};
  const auto takeStrip = [](VipsRegion* region, VipsRect* strip, void* user) {
    Sink& to = *static_cast<Sink*>(user);
    for (int y = strip->top; y < strip->top + strip->height; ++y) {
      std::copy_n(VIPS_REGION_ADDR(region, 0, y), to.samples.step[0], to.samples.ptr(y));
    }
    return to.job.stop.stop_requested() ? -1 : 0;
  };
  if (vips_sink_disc(image.get_image(), takeStrip, &sink) != 0) throw vips::VError();
  // Where a JPEG's data stop early, libjpeg paints the rest grey and only warns. Failing on every warning
  // would refuse the many sound files with stray bytes.
  if (std::string_view(vips_error_buffer()).find("premature end") != std::string_view::npos)
    throw vips::VError();
  return sink.samples;
}

/// EXIF's orientations 5 to 8 are 1 to 4 of the transposed picture.
cv::Mat upright(cv::Mat samples, int orientation) {
  if (orientation > 4) samples = samples.t();
  const int mirroring = (orientation - 1) % 4;
  if (mirroring != 0) cv::flip(samples, samples, mirroring == 1 ? 1 : mirroring == 2 ? -1 : 0);
  return samples;
}

Original load(std::span<const unsigned char> bytes, const Job& job) {
  if (bytes.empty()) throw Error("the file is empty");
  if (vips_foreign_find_load_buffer(bytes.data(), bytes.size()) == nullptr) {
    vips_error_clear();
    throw Error("it is not a JPEG, PNG, TIFF, WebP, HEIF or AVIF picture");
  }
  VImage image = VImage::new_from_buffer(
      bytes.data(), bytes.size(), "",
      VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL)->set("fail_on", VIPS_FAIL_ON_ERROR));
  checkSize(image);

  Original original;
  original.model = modelOf(image);
  original.extension = extensionOf(image);
  original.metadata = readMetadata(image, bytes);
  original.profile = blobOf(image, VIPS_META_ICC_NAME);
  if (!describes(original.profile, original.model)) original.profile = impliedProfile(original, bytes);
  const bool statesBits = image.get_typeof(VIPS_META_BITS_PER_SAMPLE) != 0;
  original.bits = statesBits ? std::max(8, image.get_int(VIPS_META_BITS_PER_SAMPLE)) : 8;
  const int orientation = vips_image_get_orientation(image.get_image());

  if (original.model == ColourModel::lab) image = image.colourspace(VIPS_INTERPRETATION_LABS);
  const int withAlpha = original.colours() + 1;
  if (image.bands() > withAlpha) image = image.extract_band(0, VImage::option()->set("n", withAlpha));
  original.samples = upright(samplesOf(image, depthOf(image, original.model), job), orientation);
  return original;
}

}  // namespace

Original decodeOriginal(std::span<const unsigned char> bytes, const std::string& name, const Job& job) {
  startVips();
  vips_error_clear();
  const std::string refusal = "Cannot open " + inQuotes(name) + ": ";
  try {
    return load(bytes, job);
  } catch (const Error& error) {
    throw Error(refusal + error.what());
  } catch (const vips::VError&) {
    const std::string cause = vipsCause();
    job.check();
    throw Error(refusal + "the file is cut short or damaged (" + cause + ")");
  }
}

}  // namespace restage
