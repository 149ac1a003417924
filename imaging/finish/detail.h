#pragma once

#include <opencv2/core.hpp>
#include <span>

/// Colours are sRGB from 0 to 1, and an engine's `picture` is aligned with the `draft` and matches its
/// colours.
namespace restage {

/// How far the picture is the draft in another light.
struct Likeness {
  cv::Mat3f gain;   ///< That light, as a factor on the draft.
  cv::Mat1f trust;  ///< 1 where the draft's detail belongs, and 0 where the engine drew something else.
};

/// The draft must agree closely where it has `guessed`, and hardly at all elsewhere. The objects whose
/// coverages are `carried` always keep their own detail, and take only a broad change of light.
Likeness likenessOf(const cv::Mat3f& picture, const cv::Mat3f& draft, const cv::Mat1b& guessed,
                    std::span<const cv::Mat1f> carried);

/// As much of the draft's finest detail as the picture lacks where `steady` is set.
cv::Mat3f detailLostBy(const cv::Mat3f& picture, const cv::Mat3f& draft, const cv::Mat1b& steady);

/// The size that most of the detail of `photo` stays under, of what is lost when it is shrunk by `scale`.
float grainOf(const cv::Mat3f& photo, double scale);

}  // namespace restage
