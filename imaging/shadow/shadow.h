#pragma once

#include "imaging/shadow/calibration.h"
#include "imaging/shadow/contact.h"
#include "imaging/shadow/reflection.h"

namespace restage {

/// An object's shadow, as the photo shows it and as it can be cast again. An added object has no maps.
struct Shadow {
  View view;            ///< Of the maps. It may leave the frame.
  cv::Mat1f seen;       ///< The density on whatever the shadow falls on in the photo.
  cv::Mat1f cast;       ///< The density that it would have on an endless `ground` with nothing in the way.
  cv::Mat1b strong;     ///< 255 where dividing `seen` out would leave a trace.
  cv::Vec3f tint;       ///< Each channel is multiplied by exp(-density * tint).
  Plane ground;         ///< The object's support, or the wall behind it.
  Vec3 towardLight;     ///< The mean direction of the light.
  double hardness = 0;  ///< From 0 under an even sky to 1 under the sun alone.
  Contact contact;
  Reflection reflection;
  Proxy proxy;
  Lighting lighting;
  ToneCurve curve;
  double clarity = 0;  ///< From 0 to 1: how much of what the ground shows the two explain.
  Daylight daylight;   ///< That of its setting.

  /// `cast` may have more samples than the other maps.
  View castView() const { return {view.area, cast.size()}; }

  /// What a colour is multiplied by at `density`; alpha is left alone.
  cv::Vec4f gain(float density) const {
    return {std::exp(-density * tint[0]), std::exp(-density * tint[1]), std::exp(-density * tint[2]), 1};
  }
};

/// Finds the shadow of `figure`, with maps of about `side` samples along their longer side.
Shadow findShadow(const Photo& photo, const Figure& figure, Setting setting, int side, const Job& job);

/// `density`, ended without a step where it can no longer be seen.
float withoutTail(float density);

}  // namespace restage
