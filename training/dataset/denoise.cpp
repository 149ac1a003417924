#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>

#include <opencv2/imgproc.hpp>
#include <opencv2/ximgproc/edge_filter.hpp>

#include "training/dataset/blender.h"

namespace restage::dataset {
namespace {

/// The channel whose name ends so, in whichever part of the file.
cv::Mat1f channelOf(Imf::MultiPartInputFile& file, const std::string& ending) {
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::Header& header = file.header(part);
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      if (!std::string_view(channel.name()).ends_with(ending)) continue;
      const Imath::Box2i window = header.dataWindow();
      cv::Mat1f values(window.size().y + 1, window.size().x + 1);
      Imf::FrameBuffer buffer;
      buffer.insert(channel.name(), Imf::Slice::Make(Imf::FLOAT, values.data, window));
      Imf::InputPart input(file, part);
      input.setFrameBuffer(buffer);
      input.readPixels(window.min.y, window.max.y);
      cv::patchNaNs(values);
      return values;
    }
  }
  throw Error("Blender wrote no " + ending + " pass");
}

}  // namespace

cv::Mat3f denoised(const std::filesystem::path& path) {
  Imf::MultiPartInputFile file(path.c_str());
  const auto pass = [&](const std::string& name, std::string_view channels) {
    std::vector<cv::Mat> planes;
    for (const char channel : channels) planes.push_back(channelOf(file, name + '.' + channel));
    cv::Mat merged;
    cv::merge(planes, merged);
    return merged;
  };
  // Texture is free of noise, so only the light on it is filtered, and not across the edges of shapes or
  // shadows.
  const cv::Mat3f albedo = pass("Denoising Albedo", "RGB") + cv::Scalar::all(0.03);
  const cv::Mat3f light = pass("Combined", "RGB") / albedo;
  cv::Mat1f level;
  cv::cvtColor(light, level, cv::COLOR_RGB2GRAY);
  cv::GaussianBlur(level, level, {}, 0.9);
  cv::log(cv::max(level, 1e-4), level);
  cv::Mat guide;
  cv::merge(std::vector<cv::Mat>{pass("Denoising Normal", "X"), pass("Denoising Normal", "Y"), 2 * level},
            guide);
  cv::Mat smooth;
  cv::ximgproc::jointBilateralFilter(guide, light, smooth, 9, 0.2, 2);
  return smooth.mul(albedo);
}

}  // namespace restage::dataset
