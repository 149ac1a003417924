#include "imaging/photo/preset.h"

#include <opencv2/imgproc.hpp>

#include "imaging/photo/colour.h"
#include "imaging/photo/libvips.h"
#include "imaging/photo/rows.h"

namespace restage {

Original shrunk(Original picture, int longest, const Job& job) {
  const cv::Mat samples = picture.samples;
  const cv::Size size = fitted(samples.size(), longest);
  if (size == samples.size()) return picture;
  const auto colour = Colour::of(picture);
  cv::Mat4f narrow(samples.rows, size.width);
  forRows(samples.size(), job, [&](const cv::Range& rows) {
    cv::Mat4f light(1, samples.cols);
    for (int y = rows.start; y < rows.end; ++y) {
      colour->toLinear(samples.row(y), light[0]);
      resized(light, {size.width, 1}).copyTo(narrow.row(y));
    }
  });
  const cv::Mat4f light = resized(narrow, size);
  picture.samples = cv::Mat(size, samples.type());
  for (int y = 0; y < size.height; ++y) colour->fromLinear(light[y], picture.samples.row(y));
  return picture;
}

void addLabel(Original& picture, const std::string& text) {
  const cv::Size frame = picture.samples.size();
  const int height = std::max(11, std::min(frame.width, frame.height) / 36), gap = height / 2;
  startVips();
  const std::unique_ptr<char, decltype(&g_free)> plain(g_markup_escape_text(text.c_str(), -1), g_free);
  const vips::VImage letters =
      vips::VImage::text(
          plain.get(),
          vips::VImage::option()->set("font", std::format("sans {}", height).c_str())->set("dpi", 72))
          .copy_memory();
  cv::Mat1b ink;
  cv::copyMakeBorder(
      cv::Mat1b(letters.height(), letters.width(), static_cast<uchar*>(const_cast<void*>(letters.data()))),
      ink, gap, gap, gap, gap, cv::BORDER_CONSTANT);
  const Mask plate{cv::Point(frame - ink.size()) - cv::Point(gap, gap), ink};
  const cv::Rect area = plate.bounds() & frameOf(frame);
  const auto colour = Colour::of(picture);
  cv::Mat4f light(1, area.width);
  for (int y = 0; y < area.height; ++y) {
    const cv::Mat row = picture.samples(area).row(y);
    colour->toLinear(row, light[0]);
    for (int x = 0; x < area.width; ++x) {
      const cv::Vec4f ground = light(x) * 0.08 + cv::Vec4f(0, 0, 0, 0.92F);
      light(x) = ground + (cv::Vec4f::all(1) - ground) * std::pow(plate(area)(y, x) / 255.0, 2);
    }
    colour->fromLinear(light[0], row);
  }
}

}  // namespace restage
