#pragma once

#include "imaging/shadow/ground.h"

namespace restage {

/// A shadow as the loss of light that it causes: each channel is multiplied by exp(-density * tint).
struct Density {
  cv::Mat1f density;
  cv::Mat1b seen;                      ///< 255 where `density` is known.
  cv::Mat1b foreign;                   ///< 255 where the ground is dark for some other reason.
  cv::Vec3f tint = cv::Vec3f::all(1);  ///< Its mean is 1.
};

/// What is expected of a shadow before looking closely. The maps have the size of the ground's view.
struct Expectation {
  cv::Mat1f density;  ///< Of the proxy's shadow.
  cv::Mat1f rivals;   ///< Of the other objects' shadows.

  cv::Mat1b contact;       ///< 255 on the ground that the object touches or nearly touches.
  cv::Mat1b rivalContact;  ///< The same for the other objects.
  double size = 1;         ///< Of the object, in samples.
};

/// The object's true shadow, told apart from the ground's own pattern.
Density measureShadow(const Ground& ground, const Expectation& expected, const Job& job);

}  // namespace restage
