#pragma once

#include "imaging/draft/view.h"
#include "imaging/stage.h"

namespace restage {

/// A part of the photo as an engine sees it.
struct EngineWindow {
  View view;      ///< Whole pixels of the photo, with samples as wide as they are high.
  cv::Size size;  ///< Whole tokens. Where it exceeds the view's, that one's right or lower edge is repeated.
  int cell = 1;   ///< The side of a token.

  cv::Rect area() const { return view.area; }
  cv::Size grid() const { return size / cell; }
  /// From the view's size to the engine's, and back for a picture of any size.
  cv::Mat padded(const cv::Mat& picture, int border = cv::BORDER_REPLICATE) const;
  cv::Mat cropped(const cv::Mat& picture) const;
};

struct WindowShape {
  int tokens = 1024;          ///< As the papers' pictures have.
  double surroundings = 0.2;  ///< On each side of an edit, as a share of its longer side.
};

/// Windows of about that shape that hold all of `areas`. Those that would overlap are joined.
std::vector<EngineWindow> windowsRound(std::vector<cv::Rect> areas, const cv::Size& frame, int cell,
                                       const WindowShape& shape = {});

/// The whole frame squashed to 512 by 512 pixels, as both papers have it.
EngineWindow publishedWindow(const cv::Size& frame, int cell);

}  // namespace restage
