#pragma once

#include "imaging/finish.h"
#include "inference/relighter.h"
#include "pipeline/engines/conditioning.h"

namespace restage {

/// The built-in engine's ratios are logarithms of gains in light, over this.
inline constexpr double lightExponent = 2.2;

/// Where the built-in engine works. There is none for a moved camera, whose light it has not learnt.
std::vector<EngineWindow> lightWindows(const Stage& stage, const Edit& edit);

/// Whether the artist has set or repaired the light in a window, so that it is not the engine's to correct.
bool isLitByHand(const Brief& brief);
/// Whether a window is like those that the engine has learnt from: with measured depth, and with shadows,
/// which a drawing lacks.
bool isFamiliar(const Brief& brief);

/// One window of a draft, as the built-in engine sees it.
class LightPass {
 public:
  explicit LightPass(const Brief& brief);

  const inference::LightRequest& request() const { return request_; }
  /// These two have the window's size.
  const cv::Mat3f& draft() const { return draft_; }
  const cv::Mat1f& arrived() const { return arrived_; }

  Finish finish(const inference::Relighting& ratios) const;

 private:
  inference::LightRequest request_;
  Finish blank_;
  cv::Mat3f draft_;  ///< In linear light.
  cv::Mat1f arrived_;
  cv::Mat1f reach_;  ///< How much of the ground's ratio counts.
};

/// The built-in engine with the weights in `file`, or with those that come with the program. Throws Error.
std::unique_ptr<inference::Relighter> loadRelighter(const std::optional<std::filesystem::path>& file);

}  // namespace restage
