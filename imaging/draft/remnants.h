#pragma once

#include "imaging/draft/figure.h"
#include "imaging/fill.h"

namespace restage {

/// Those of `others` that `figure` hides a part of, back to front, in the samples of `view`. `hole` is where
/// the figure was.
std::vector<Remnant> remnantsBehind(const Figure& figure, std::vector<std::shared_ptr<const Figure>> others,
                                    const View& view, const cv::Mat1b& hole, const Job& job);

}  // namespace restage
