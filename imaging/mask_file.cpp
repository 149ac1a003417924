#include "imaging/mask_file.h"

#include <format>

#include "imaging/photo/formats.h"
#include "imaging/photo/libvips.h"

namespace restage {
namespace {

using enum Format::Kind;

/// The brightest of the colours, so that a red mask counts as much as a white one.
cv::Mat brightnessOf(const Original& picture, std::vector<cv::Mat> channels) {
  if (picture.model == ColourModel::lab) return channels[0];
  if (picture.model == ColourModel::cmyk) {
    const cv::Mat ink = cv::min(cv::Mat(cv::min(channels[0], channels[1])), channels[2]) + channels[3];
    return fullScale(ink.depth()) - ink;
  }
  cv::Mat brightness = channels[0];
  for (int c = 1; c < picture.colours(); ++c) brightness = cv::max(brightness, channels[c]);
  return brightness;
}

/// Transparency is the mask, unless what shows is itself a mask in black and white: one painted on a layer,
/// or saved with an alpha channel that says nothing.
cv::Mat coverageOf(const Original& picture) {
  std::vector<cv::Mat> channels;
  cv::split(picture.samples, channels);
  cv::Mat brightness = brightnessOf(picture, channels);
  if (!picture.hasAlpha()) return brightness;

  constexpr double mostlyBlackAndWhite = 0.9;
  const double top = fullScale(brightness.depth());
  const cv::Mat& alpha = channels.back();
  const cv::Mat solid = alpha > top / 2;
  const size_t solids = cv::countNonZero(solid);
  if (solids == alpha.total()) return brightness;
  const int black = cv::countNonZero(solid & (brightness == 0));
  const int white = cv::countNonZero(solid & (brightness == top));
  const bool drawn = black > 0 && white > 0 && black + white > mostlyBlackAndWhite * solids;
  return drawn ? cv::Mat(cv::min(brightness, alpha)) : alpha;
}

Format losslessFormatFor(const std::filesystem::path& path, bool floats) {
  try {
    const Format format = formatFor(path, {});
    if (format.kind == tiff || (format.kind == png && !floats)) return format;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the refusal below names the right formats.
  }
  throw Error(std::format("Cannot write {}: the name must end in {}", inQuotes(path),
                          floats ? ".tif" : ".png or .tif"));
}

}  // namespace

Output encodeGrey(const std::filesystem::path& path, const cv::Mat& values) {
  const bool asPng = losslessFormatFor(path, values.depth() == CV_32F).kind == png;
  Original picture;
  picture.samples = values;
  picture.model = ColourModel::grey;
  const vips::VImage image = vipsView(picture);
  vips::VOption* options = vips::VImage::option()->set("keep", VIPS_FOREIGN_KEEP_NONE);
  if (asPng) return {path, savedBy("pngsave_buffer", image, options)};
  options->set("compression", VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE)
      ->set("predictor", VIPS_FOREIGN_TIFF_PREDICTOR_NONE);
  return {path, savedBy("tiffsave_buffer", image, options)};
}

Mask readMask(const std::filesystem::path& path, const cv::Size& photoSize, const Job& job) {
  const Original picture = decodeOriginal(readFile(path, job), path, job);
  if (picture.samples.size() != photoSize) {
    throw Error(std::format("The mask {} has the size {}x{}, but the photo is {}x{}", inQuotes(path),
                            picture.samples.cols, picture.samples.rows, photoSize.width, photoSize.height));
  }
  cv::Mat coverage = coverageOf(picture);
  if (coverage.depth() == CV_32F) cv::patchNaNs(coverage);
  // The brightest value is full coverage, be it 1, 255 or 65535, and the darkest is none.
  double darkest = 0, brightest = 0;
  cv::minMaxLoc(coverage, &darkest, &brightest);
  if (brightest <= 0) throw Error("The mask " + inQuotes(path) + " is empty");
  if (darkest == brightest) darkest = 0;
  const double scale = 255 / (brightest - darkest);
  cv::Mat1b pixels;
  coverage.convertTo(pixels, CV_8U, scale, -darkest * scale);
  // Lossy coding rings round every edge, which would pass for a soft matte.
  if (picture.extension != ".png" && picture.extension != ".tif") pixels = pixels > 127;
  return trimmed({{}, pixels});
}

void checkMaskOutput(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  checkOutput(path, inputs);
  losslessFormatFor(path, false);
}

void checkDepthOutput(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  checkOutput(path, inputs);
  losslessFormatFor(path, true);
}

Output encodeMask(const std::filesystem::path& path, const Mask& mask, const cv::Size& photoSize) {
  return encodeGrey(path, mask.cut(frameOf(photoSize)));
}

void writeMask(const std::filesystem::path& path, const Mask& mask, const cv::Size& photoSize) {
  writeFile(encodeMask(path, mask, photoSize));
}

Output encodeDepth(const std::filesystem::path& path, const cv::Mat1f& depth) {
  return encodeGrey(path, depth.clone());
}

void writeDepth(const std::filesystem::path& path, const cv::Mat1f& depth) {
  writeFile(encodeDepth(path, depth));
}

}  // namespace restage
