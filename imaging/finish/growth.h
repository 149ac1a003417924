#pragma once

#include "imaging/draft/view.h"

namespace restage {

/// `region`, with the changes of light that run on from it in `picture`: shadows and reflections that an
/// engine has moved. A change that stands apart is the engine's fancy, and stays out.
cv::Mat1b grownRegion(const cv::Mat3f& picture, const cv::Mat3f& guide, const cv::Mat1b& region);

/// 1 on `region`, fading to 0 just outside it, and towards each edge of `view` that is not the frame's.
cv::Mat1f featherOf(const cv::Mat1b& region, const View& view, const cv::Size& frame);

}  // namespace restage
