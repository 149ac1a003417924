#pragma once

#include "scene/edit.h"

namespace restage {

/// The share of `mask` that `other` covers too.
double sharedPart(const Mask& mask, const Mask& other);

Mask united(const Mask& mask, const Mask& other);

/// Whether two objects meet in the picture, or nearly.
bool touch(const Mask& mask, const Mask& other);

/// What the artist has painted into the region next to `area`, apart from what only undoes an erasing stroke.
Mask paintedNear(const std::vector<Stroke>& strokes, const cv::Rect& area, const cv::Size& frame);

}  // namespace restage
