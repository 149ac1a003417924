#include "imaging/photo/libvips.h"

#include <mutex>

namespace restage {
namespace {

VipsInterpretation interpretationOf(const Original& original) {
  const int depth = original.samples.depth();
  switch (original.model) {
    case ColourModel::grey:
      return depth == CV_16U ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
    case ColourModel::cmyk:
      return VIPS_INTERPRETATION_CMYK;
    case ColourModel::lab:
      return VIPS_INTERPRETATION_LABS;
    default:
      return depth == CV_16U ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
  }
}

VipsBandFormat formatOf(int depth) {
  return depth == CV_8U    ? VIPS_FORMAT_UCHAR
         : depth == CV_16U ? VIPS_FORMAT_USHORT
         : depth == CV_16S ? VIPS_FORMAT_SHORT
                           : VIPS_FORMAT_FLOAT;
}

Bytes takeBlob(VipsBlob* blob) {
  size_t size = 0;
  const auto* data = static_cast<const unsigned char*>(vips_blob_get(blob, &size));
  Bytes bytes;
  bytes.reserve(size + size / 16);  // So that addExif need not copy a large file.
  bytes.assign(data, data + size);
  vips_area_unref(&blob->area);
  return bytes;
}

}  // namespace

void startVips() {
  static std::once_flag once;
  std::call_once(once, [] {
    // Warnings about odd metadata would otherwise go to standard error.
    g_log_set_handler(
        "VIPS", GLogLevelFlags(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_MESSAGE),
        [](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
    if (VIPS_INIT("restage") != 0) throw Error("Cannot start libvips: " + vipsCause());
    // The cache would outlive the memory that images are views of.
    vips_cache_set_max(0);
    vips_operation_block_set("VipsForeignLoad", true);
    for (const std::string format : {"Jpeg", "Png", "Tiff", "Webp", "Heif"}) {
      vips_operation_block_set(("VipsForeignLoad" + format).c_str(), false);
    }
  });
}

std::string vipsCause() {
  char* copy = vips_error_buffer_copy();
  std::string cause = copy;
  g_free(copy);
  cause = cause.substr(0, cause.find('\n'));
  const size_t afterDomain = cause.find(": ");
  return oneLine(afterDomain == std::string::npos ? cause : cause.substr(afterDomain + 2));
}

vips::VImage vipsView(const Original& original) {
  startVips();
  const cv::Mat& samples = original.samples;
  CV_Assert(samples.isContinuous());
  const cv::Point2d resolution = original.metadata.pixelsPerMillimetre;
  vips::VImage image =
      vips::VImage::new_from_memory(samples.data, samples.total() * samples.elemSize(), samples.cols,
                                    samples.rows, samples.channels(), formatOf(samples.depth()))
          .copy(vips::VImage::option()
                    ->set("interpretation", interpretationOf(original))
                    ->set("xres", resolution.x)
                    ->set("yres", resolution.y));
  setBlob(image, VIPS_META_ICC_NAME, original.profile);
  return image;
}

Bytes blobOf(const vips::VImage& image, const char* field) {
  if (image.get_typeof(field) != VIPS_TYPE_BLOB) return {};
  size_t size = 0;
  const auto* data = static_cast<const unsigned char*>(image.get_blob(field, &size));
  return {data, data + size};
}

void setBlob(vips::VImage& image, const char* field, const Bytes& bytes) {
  if (!bytes.empty()) vips_image_set_blob_copy(image.get_image(), field, bytes.data(), bytes.size());
}

Bytes savedBy(const char* saver, const vips::VImage& image, vips::VOption* options, const Job& job) {
  const auto killIfStopped = +[](VipsImage* running, VipsProgress*, const Job* watched) {
    if (watched->stop.stop_requested()) vips_image_set_kill(running, true);
  };
  vips_image_set_progress(image.get_image(), true);
  g_signal_connect(image.get_image(), "eval", G_CALLBACK(killIfStopped), const_cast<Job*>(&job));
  VipsBlob* blob = nullptr;
  try {
    vips::VImage::call(saver, options->set("in", image)->set("buffer", &blob));
  } catch (const vips::VError&) {
    const std::string cause = vipsCause();
    job.check();
    throw Error("Cannot encode the picture: " + cause);
  }
  return takeBlob(blob);
}

Bytes defaultCmykProfile() {
  startVips();
  return takeBlob(vips::VImage::profile_load("cmyk"));
}

}  // namespace restage
