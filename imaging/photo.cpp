#include "imaging/photo.h"

#include <glib.h>

#include <opencv2/imgproc.hpp>

#include "imaging/photo/data.h"
#include "imaging/photo/formats.h"
#include "imaging/photo/preset.h"
#include "imaging/photo/profile.h"
#include "imaging/photo/rows.h"
#include "imaging/srgb.h"

namespace restage {

Original Photo::Data::copy(bool wanted, const Job& job) const {
  Original picture = original;
  if (wanted && colour->isReversible()) {
    picture.samples = picture.samples.clone();
    return picture;
  }
  picture.model = ColourModel::rgb;
  picture.profile = standardProfile(RgbSpace::srgb);
  const int depth = original.bits > 8 ? CV_16U : CV_8U;
  picture.samples = cv::Mat(original.samples.size(), CV_MAKETYPE(depth, original.hasAlpha() ? 4 : 3));
  const auto srgb = Colour::of(picture);
  forRows(picture.samples.size(), job, [&](const cv::Range& rows) {
    std::vector<cv::Vec4f> light(picture.samples.cols);
    for (int y = rows.start; y < rows.end; ++y) {
      pyramid.read(y, {0, picture.samples.cols}, light.data());
      srgb->fromLinear(light.data(), picture.samples.row(y));
    }
  });
  return picture;
}

/// A pixel whose light is unchanged keeps its samples. Converting it back would not always find them: several
/// mixes of ink make one colour, and a transparent pixel's colour is not in its light.
void Photo::Data::retouch(Original& picture, const Retouch& retouch, const Job& job, bool overOthers) const {
  constexpr double rounding = 1e-6;
  CV_Assert(retouch.region.size() == retouch.patch.pixels.size());
  const cv::Rect area = retouch.patch.bounds() & frameOf(picture.samples.size());
  if (area.empty()) return;
  const LinearImage after = retouch.patch(area);
  const cv::Mat1b region = retouch.region(area - retouch.patch.origin);
  const auto target = Colour::of(picture);
  forRows(area.size(), job, [&](const cv::Range& rows) {
    std::vector<cv::Vec4f> before(area.width);
    cv::Mat converted(1, area.width, picture.samples.type());
    cv::Mat1b changed(1, area.width);
    for (int y = rows.start; y < rows.end; ++y) {
      overOthers ? target->toLinear(picture.samples(area).row(y), before.data())
                 : pyramid.read(area.y + y, {area.x, area.br().x}, before.data());
      for (int x = 0; x < area.width; ++x) {
        changed(0, x) = region(y, x) != 0 && cv::norm(after(y, x) - before[x], cv::NORM_L1) > rounding;
      }
      target->fromLinear(after[y], converted);
      converted.copyTo(picture.samples(area).row(y), changed);
    }
  });
}

Photo Photo::open(const std::filesystem::path& path, const Job& job) {
  return decode(readFile(path, job), path, job);
}

Photo Photo::decode(Bytes bytes, const std::string& name, const Job& job) {
  Original original = decodeOriginal(bytes, name, job);
  return Photo(std::make_shared<Data>(std::move(original), job, std::move(bytes)));
}

Photo Photo::fromSrgb(const cv::Mat& pixels) {
  CV_Assert(!pixels.empty() && pixels.channels() <= 4 &&
            (pixels.depth() == CV_8U || pixels.depth() == CV_16U));
  Original original;
  original.samples = pixels.clone();
  original.model = pixels.channels() < 3 ? ColourModel::grey : ColourModel::rgb;
  original.bits = pixels.depth() == CV_8U ? 8 : 16;
  return Photo(std::make_shared<Data>(std::move(original), Job{}));
}

std::span<const unsigned char> Photo::file() const {
  return data_->file;
}

cv::Size Photo::size() const {
  return data_->original.samples.size();
}

std::optional<double> Photo::focalLength() const {
  return focalLengthOf(data_->original.metadata.exif, size());
}

LinearImage Photo::linear(const cv::Rect& area) const {
  return linear(area, area.size());
}

LinearImage Photo::linear(const cv::Rect& area, const cv::Size& size) const {
  return data_->pyramid.sample(area, size);
}

cv::Mat3b Photo::srgb(const cv::Rect& area, const cv::Size& size) const {
  return overGrey(linear(area, size));
}

Output Photo::encode(const std::filesystem::path& path, std::span<const Retouch> retouches, const Job& job,
                     const ExportOptions& options) const {
  const Format format = formatFor(path, fitted(size(), options.longest.value_or(INT_MAX)));
  job.report("Exporting");
  Original picture = data_->copy(format.holdsColoursOf(data_->original) && !options.srgb, job);
  for (const Retouch& retouch : retouches) data_->retouch(picture, retouch, job);
  picture.metadata.generated = std::ranges::any_of(retouches, &Retouch::generated);
  picture.metadata.keepsPlace = options.keepsPlace;
  if (options.longest) picture = shrunk(std::move(picture), *options.longest, job);
  if (!options.label.empty()) addLabel(picture, options.label);
  return {path, encodeAs(format, std::move(picture), options.quality, job)};
}

void Photo::save(const std::filesystem::path& path, std::span<const Retouch> retouches,
                 const Job& job) const {
  writeFile(encode(path, retouches, job), job);
}

void Photo::checkExport(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs,
                        const ExportOptions& options) const {
  checkOutput(path, inputs);
  formatFor(path, fitted(size(), options.longest.value_or(INT_MAX)));
  const std::string& label = options.label;
  if (!label.empty() && (label.size() > longestLabel || !g_utf8_validate(label.c_str(), -1, nullptr) ||
                         label.find_first_not_of(" \t\r\n") == std::string::npos))
    throw Error("The label must be UTF-8 text of at most 400 bytes");
}

std::string Photo::defaultExtension() const {
  const Original& original = data_->original;
  if (original.extension == ".jpg" || original.extension == ".tif") return original.extension;
  // A phone's HEIC is lossy already, and JPEG is what its owner can send anywhere.
  return original.extension == ".heif" && original.bits == 8 && !original.hasAlpha() ? ".jpg" : ".png";
}

}  // namespace restage
