#pragma once

#include "scene/edit.h"

namespace restage {

/// The pixels of the photo that `stroke` can touch.
cv::Rect boundsOf(const Stroke& stroke);

/// Draws `stroke` with a smooth edge, as 255 or, if it erases, as 0. `canvas` shows `area` of the photo.
void paint(cv::Mat1b& canvas, const cv::Rect& area, const Stroke& stroke);

/// Those of `strokes` that can touch `area`.
std::vector<Stroke> touching(std::vector<Stroke> strokes, const cv::Rect& area);

/// `mask` after `stroke`, trimmed and kept inside a photo of the size `frame`.
Mask painted(const Mask& mask, const Stroke& stroke, const cv::Size& frame);

}  // namespace restage
