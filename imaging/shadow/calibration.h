#pragma once

#include <functional>
#include <vector>

#include "imaging/draft/lighting.h"

namespace restage {

/// A rising curve from the density of a proxy's shadow to that of the true one.
class ToneCurve {
 public:
  /// The curve that changes nothing.
  ToneCurve() = default;
  /// The one that gives `modelled` the distribution of `measured`. Both are sorted, and equally long.
  ToneCurve(const std::vector<float>& modelled, const std::vector<float>& measured);

  float operator()(float density) const;

 private:
  std::vector<cv::Point2f> knots_{{0, 0}};
};

struct Calibration {
  Lighting lighting;
  ToneCurve curve;
};

/// Lights that were fitted to a proxy of the wrong shape are too wide, because a blurred shadow misses by
/// less. This narrows them until the proxy's shadow, as `render` gives it, has as much umbra and penumbra as
/// the `measured` one, wherever these lie. Only `seen` samples count.
Calibration calibrate(const Lighting& fitted, const std::function<cv::Mat1f(const Lighting&)>& render,
                      const cv::Mat1f& measured, const cv::Mat1b& seen);

}  // namespace restage
