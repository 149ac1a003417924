#include "imaging/animation.h"

#include "imaging/photo/libvips.h"

namespace restage {

Bytes encodeAnimation(std::span<const cv::Mat4b> frames, const std::vector<int>& delays, const Job& job) {
  Original strip;
  cv::vconcat(std::vector<cv::Mat>(frames.begin(), frames.end()), strip.samples);
  vips::VImage image = vipsView(strip).copy();
  image.set("page-height", frames.front().rows);
  image.set("delay", delays);
  return savedBy("webpsave_buffer", image, vips::VImage::option()->set("Q", 88)->set("effort", 1), job);
}

}  // namespace restage
