#pragma once

#include "imaging/shadow/calibration.h"
#include "imaging/shadow/ground.h"

namespace restage {

struct Shadow;

/// Where a hard light reaches an object's support, and where something else keeps it off.
struct Daylight {
  View view;
  cv::Mat1f shade;  ///< From 0 in the sun to 1 in shade. Empty where the photo shows no such border.
  Plane ground;
  Vec3 towardSun;
  cv::Vec3f strength;  ///< How many times as bright as in the shade the ground is in the sun.
  Lighting lighting;   ///< These three cast a shadow in the sun.
  ToneCurve curve;
  cv::Vec3f tint;

  /// That of the ground on which the sun would throw `point`.
  float shadeOn(const Camera& camera, const Vec3& point) const;
  /// From 0 to 1 for the whole of `figure`.
  float shadeOn(const Figure& figure, const Placement& placement) const;
  /// How many times as bright as in the shade the side of a thing at `point` that the camera sees is in the
  /// sun.
  cv::Vec3f gainAt(const Vec3& point) const;
};

/// The light on an object's support over the whole frame, less the object and its shadow.
class GroundLight {
 public:
  GroundLight(const Photo& photo, const Figure& figure, const Setting& setting, const Shadow& shadow);

  /// Ground counts as shade if it looks as the ground does in `sunny`, the hard shadow of something that
  /// stands in the sun. A dark rug seldom does.
  Daylight under(const Shadow& sunny) const;
  /// Whether the ground is as much brighter at `to` than at `from` as sunlight would make it.
  bool brightens(const cv::Point2d& from, const cv::Point2d& to) const;

 private:
  View view_;
  Plane plane_;
  double size_;  ///< The object's, in samples.
  cv::Mat1b known_;
  cv::Mat3f level_;  ///< The logarithm of the colour, without its pattern.
};

}  // namespace restage
