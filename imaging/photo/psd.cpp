#include "imaging/photo/psd.h"

#include <glib.h>

namespace restage {
namespace {

enum Resource {
  resolutionInfo = 1005,
  iptcRecords = 1028,
  iccProfile = 1039,
  exifData = 1058,
  xmpPacket = 1060
};
constexpr int alphaChannel = -1, maskChannel = -2;

/// Big-endian numbers and blocks.
class Stream {
 public:
  explicit Stream(Bytes& bytes) : bytes_(bytes) {}

  Stream& number(int64_t value, int size) {
    for (int i = size; i-- > 0;) bytes_.push_back(value >> (8 * i));
    return *this;
  }

  Stream& raw(const auto& contents) {
    bytes_.insert(bytes_.end(), contents.begin(), contents.end());
    return *this;
  }

  Stream& tag(std::string_view text) { return raw(text); }
  Stream& bounds(const cv::Rect& area) {
    return number(area.y, 4).number(area.x, 4).number(area.br().y, 4).number(area.br().x, 4);
  }

  /// What `fill` writes, padded to a multiple of `unit`, after its length.
  Stream& block(size_t unit, const std::function<void()>& fill) {
    const size_t start = number(0, 4).bytes_.size();
    fill();
    bytes_.resize(start + (bytes_.size() - start + unit - 1) / unit * unit);
    for (size_t i = 0; i < 4; ++i) bytes_[start - 1 - i] = (bytes_.size() - start) >> (8 * i);
    return *this;
  }

  void plane(const cv::Mat& values) {
    const size_t start = bytes_.size();
    bytes_.resize(start + values.total() * values.elemSize());
    values.copyTo(cv::Mat(values.size(), values.type(), &bytes_[start]));
    for (size_t i = start; values.depth() == CV_16U && i < bytes_.size(); i += 2)
      std::swap(bytes_[i], bytes_[i + 1]);
  }

  void resource(Resource id, const Bytes& contents) {
    if (!contents.empty())
      tag("8BIM")
          .number(id, 2)
          .number(0, 2)
          .number(std::ssize(contents), 4)
          .raw(contents)
          .number(0, contents.size() % 2);
  }

 private:
  Bytes& bytes_;
};

void addResources(Stream& out, const Original& picture) {
  const Metadata metadata = exportedMetadata(picture.metadata);
  Bytes resolution;
  for (const double density : {metadata.pixelsPerMillimetre.x, metadata.pixelsPerMillimetre.y})
    Stream(resolution).number(std::llround(density * 25.4 * 65536), 4).number(1, 2).number(1, 2);
  const Bytes exif = writeExif(metadata.exif);
  constexpr int exifHeader = 6;
  out.resource(resolutionInfo, resolution);
  out.resource(iptcRecords, metadata.iptc);
  out.resource(iccProfile, picture.profile);
  out.resource(exifData, {exif.begin() + exifHeader, exif.end()});
  out.resource(xmpPacket, metadata.xmp);
}

}  // namespace

void PsdWriter::add(const Layer& layer) {
  std::vector<cv::Mat> colours;
  cv::split(layer.colours, colours);
  const cv::Rect area(layer.origin, layer.colours.size());
  std::vector<std::pair<int, cv::Mat>> channels{
      {alphaChannel, layer.alpha.empty()
                         ? cv::Mat(area.size(), colours[0].type(), fullScale(colours[0].depth()))
                         : layer.alpha}};
  for (const auto [id, colour] : colours | std::views::enumerate) channels.emplace_back(id, colour);
  if (!layer.mask.empty()) channels.emplace_back(maskChannel, layer.mask);
  Stream record(records_);
  record.bounds(area).number(std::ssize(channels), 2);
  for (const auto& [id, values] : channels) {
    record.number(id, 2).number(2 + static_cast<int64_t>(values.total() * values.elemSize()), 4);
    Stream(planes_).number(0, 2).plane(values);
  }
  record.tag("8BIM")
      .tag(layer.blending)
      .number(255, 1)
      .number(layer.clipped, 1)
      .number(layer.hidden ? 2 : 0, 1)
      .number(0, 1);
  record.block(1, [&] {
    record.block(4, [&] {
      if (!layer.mask.empty()) record.bounds(area).number(0, 2);
    });
    // The old name is in no known encoding, so it gets ASCII alone.
    std::string old = layer.name.substr(0, 31);
    std::ranges::replace_if(old, [](unsigned char c) { return c > 126; }, '_');
    record.number(0, 4).number(std::ssize(old), 1).raw(old).number(0, 3 - std::ssize(old) % 4);
    glong length = 0;
    const std::unique_ptr<gunichar2, decltype(&g_free)> name(
        g_utf8_to_utf16(layer.name.c_str(), -1, nullptr, &length, nullptr), g_free);
    record.tag("8BIMluni").block(4, [&] {
      record.number(length, 4);
      for (glong i = 0; i < length; ++i) record.number(name.get()[i], 2);
    });
  });
  ++count_;
}

Bytes PsdWriter::finish(const Original& picture) const {
  const cv::Mat& samples = picture.samples;
  const size_t size = records_.size() + planes_.size() + samples.total() * samples.elemSize();
  if (size > 2'000'000'000)
    throw Error("A Photoshop file holds at most 2 GB, and these layers take " +
                inBytes(static_cast<int64_t>(size)));
  const bool deep = samples.depth() == CV_16U;
  Bytes bytes;
  bytes.reserve(size + picture.profile.size() + (1 << 20));
  Stream out(bytes);
  out.tag("8BPS")
      .number(1, 2)
      .number(0, 6)
      .number(samples.channels(), 2)
      .number(samples.rows, 4)
      .number(samples.cols, 4);
  out.number(deep ? 16 : 8, 2).number(picture.model == ColourModel::grey ? 1 : 3, 2).number(0, 4);
  out.block(1, [&] { addResources(out, picture); });
  // A negative count says that the composite's extra channel is its transparency.
  const auto layers = [&] {
    out.number(picture.hasAlpha() ? -count_ : count_, 2).raw(records_).raw(planes_);
  };
  out.block(1, [&] {
    deep ? out.number(0, 4).number(0, 4).tag("8BIMLr16").block(4, layers) : out.block(4, layers).number(0, 4);
  });
  std::vector<cv::Mat> planes;
  cv::split(samples, planes);
  const double white = fullScale(samples.depth());
  // Under transparency, the composite's colours are laid over white.
  for (int i = 0; picture.hasAlpha() && i < picture.colours(); ++i)
    planes[i] = white - cv::Mat(white - planes[i]).mul(planes.back(), 1 / white);
  out.number(0, 2);
  for (const cv::Mat& plane : planes) out.plane(plane);
  return bytes;
}

}  // namespace restage
