#pragma once

#include "imaging/draft/figure.h"
#include "imaging/fill.h"

namespace restage {

/// The depth of the nearest place at which `figure` could touch `ground`.
double footDepth(const Figure& figure, const Plane& ground);

/// Those of `others` that `figure` hides a part of, back to front, in the samples of `view`. `hole` is where
/// the figure was. They lie behind it by at least `leastStep` of their depth; by default they may be beside
/// it.
std::vector<Remnant> remnantsBehind(const Figure& figure, std::vector<std::shared_ptr<const Figure>> others,
                                    const View& view, const cv::Mat1b& hole, const Job& job,
                                    double leastStep = -0.05);

}  // namespace restage
