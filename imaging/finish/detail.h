#pragma once

#include <opencv2/core.hpp>

/// Colours are sRGB from 0 to 1, and an engine's `picture` is aligned with the `draft` and matches its
/// colours.
namespace restage {

/// How far the picture is the draft in another light.
struct Likeness {
  cv::Mat3f gain;     ///< That light, as a factor on the draft.
  cv::Mat1f trust;    ///< 1 where the draft's detail belongs, and 0 where the engine drew something else.
  cv::Mat1f novelty;  ///< 1 where the picture has more to show than that light does, such as a shadow's edge.
};

/// The draft must agree closely where it has `guessed`. Where it shows an `object`'s own pixels it need agree
/// only broadly, so that it replaces small print that the engine has garbled. Both run from 0 to 1.
Likeness likenessOf(const cv::Mat3f& picture, const cv::Mat3f& draft, const cv::Mat1f& guessed,
                    const cv::Mat1f& object);

/// From 0 to 1: how rough the picture is at each place, against the draft there.
cv::Mat1f roughnessOf(const cv::Mat3f& picture, const cv::Mat3f& draft);

/// The blur that makes the draft most like the picture where `steady` is set.
double softnessOf(const cv::Mat3f& picture, const cv::Mat3f& draft, const cv::Mat1b& steady);

/// The size that most of the detail of `photo` stays under, of what is lost when it is shrunk by `scale`.
float grainOf(const cv::Mat3f& photo, double scale);

}  // namespace restage
