#include "pipeline/engines/conditioning.h"

#include "imaging/srgb.h"
#include "pipeline/models/load.h"

namespace restage {
namespace {

constexpr const char* finishingPrompt =
    "Make this edited picture look untouched. Give every object the light, contact shadow and reflection "
    "that "
    "suit its place, and repair smeared or stretched surfaces. Keep the framing, the colours, the style, and "
    "the "
    "place and size of every object.";

}  // namespace

cv::Mat3b Brief::draft(const Edit& shown) const {
  return window.padded(overGrey(stage.drawEvenly(shown, window.area(), window.view.size).image));
}

cv::Mat1b Brief::coverage(const Mask& matte) const {
  return window.padded(coverageIn(matte, window.view), cv::BORDER_CONSTANT);
}

std::vector<Item> Brief::items() const {
  return stage.itemsIn(edit, window.view.area);
}

inference::Picture pictureOf(const cv::Mat3b& pixels) {
  const std::span<const uint8_t> bytes = bytesOf(pixels);
  return {pixels.cols, pixels.rows, {bytes.begin(), bytes.end()}};
}

cv::Mat3b pixelsOf(const inference::Picture& picture) {
  return cv::Mat(picture.rgb, true).reshape(3, picture.height);
}

std::vector<cv::Rect> areasOf(const Stage& stage, const Edit& edit, Conditioning conditioning) {
  std::vector<cv::Rect> areas = stage.windows(edit);
  if (conditioning == Conditioning::draft) return areas;
  for (const Item& item : edit.items) {
    cv::Rect& both = areas.emplace_back();
    for (const cv::Rect& area : stage.windows({.items = {item}})) both |= area;
  }
  return areas;
}

std::vector<Pass> passesFor(Conditioning conditioning, const Brief& brief) {
  if (conditioning == Conditioning::layout) return layoutPasses(brief);
  if (conditioning == Conditioning::rope) return {ropePass(brief)};
  return {{finishingPrompt, {brief.draft(brief.edit)}}};
}

}  // namespace restage
