#pragma once

#include <span>

#include "imaging/orbit/shot.h"

namespace restage::orbit {

/// A chart, ready to be read at pixels of the photo many millions of times.
template <class Pixel>
struct Reader {
  Reader() = default;
  explicit Reader(const Chart<Pixel>& chart) : pixels(chart.pixels) {
    if (pixels.empty()) return;
    scale = cv::Point2d(chart.view.scaleX(), chart.view.scaleY());
    offset = chart.view.fromPhoto({0, 0});
    bounds = chart.view.area - cv::Point2d(0.5, 0.5);
  }

  cv::Point2f sampleOf(const cv::Point2f& pixel) const {
    return {pixel.x * scale.x + offset.x, pixel.y * scale.y + offset.y};
  }

  cv::Mat_<Pixel> pixels;
  cv::Point2f scale;
  cv::Point2f offset;
  cv::Rect2f bounds;
};

/// All that the bands of one rendering read.
struct Inks {
  struct OfSheet {
    Reader<uchar> coverage;
    Reader<uchar> seen;
    Reader<uchar> extension;
    Reader<cv::Vec4f> guess;
    const Infill* infill = nullptr;
  };

  Inks(const Scenery& scenery, const Palette& palette, const Chart<cv::Vec4f>& photoPart,
       const cv::Matx33f& far);

  std::vector<OfSheet> sheets;
  OfSheet nothing;
  Reader<cv::Vec4f> photo;
  Reader<uchar> bared;
  Reader<cv::Vec4f> shade;
  cv::Matx33f farFromView;
  bool sharp;
};

/// Renders `rows` of `view` from the `triangles` that reach them.
void renderBand(std::span<const Shot::Triangle* const> triangles, const Inks& inks, const View& view,
                const cv::Range& rows, Rendering& rendering);

}  // namespace restage::orbit
