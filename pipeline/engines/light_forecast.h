#pragma once

#include "imaging/draft/cast.h"

namespace restage {

/// What proxies under the fitted lights say of an edit. The draft mostly goes by what it measured instead,
/// and each is at times right where the other is wrong. Shadows are densities, and reflections are light.
struct LightForecast {
  LightForecast(const StageParts& parts, const Edit& edit, const View& view);

  cv::Mat1f oldShadow, newShadow;
  cv::Mat1f othersShadow;  ///< That of the things that stay.
  cv::Mat1f shading;       ///< How much more of that falls on each moved thing than before.
  cv::Mat3f oldMirror, newMirror;
};

}  // namespace restage
