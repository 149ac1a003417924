#pragma once

#include "geometry/solid.h"
#include "geometry/solid/support.h"

namespace restage::fitting {

/// An object's shape and place.
struct Body {
  cv::Mat1f inverse;  ///< 1/z of the visible side, continued over the whole closeup; positive.
  Box box;

  /// The body `scale` times as large and as far, which looks the same.
  Body scaled(double scale) const {
    return {inverse / scale, {box.center * scale, box.size * scale, box.axes}};
  }
};

/// The likeliest body for the outline and for the object's `own` inverse depth, set on its support.
Body bodyOf(const Closeup& closeup, const cv::Mat1f& own, const Footing& footing);

}  // namespace restage::fitting
