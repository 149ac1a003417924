#include "pipeline/engines/conditioning.h"

#include "imaging/srgb.h"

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

std::vector<Pass> passesFor(Conditioning conditioning, const Brief& brief) {
  if (conditioning == Conditioning::layout) return layoutPasses(brief);
  if (conditioning == Conditioning::rope) return {ropePass(brief)};
  return {{finishingPrompt, {brief.draft(brief.edit)}}};
}

}  // namespace restage
