#pragma once

#include <memory>
#include <vector>

#include "geometry/surfaces.h"
#include "imaging/shadow/daylight.h"
#include "imaging/shadow/proxy.h"

namespace restage {

/// The surroundings of one object.
struct Setting {
  Surfaces surfaces;  ///< Continued behind the object.
  std::vector<std::shared_ptr<const Figure>> others;
  Daylight daylight;  ///< On its support. It is findShadow that looks for it.
};

/// The surfaces that an object's shadow may lie on, as one view shows them.
struct Ground {
  View view;
  cv::Mat3f colour;  ///< Linear light, without the setting's shade.
  cv::Mat1b labels;  ///< The plane of each sample; the object's own ground where none is in sight.
  cv::Mat1b bare;    ///< 255 where `colour` is that plane's: in the frame, with nothing in front.
  cv::Mat1b object;  ///< 255 on the object itself.
  cv::Mat1b others;  ///< 255 on the other objects.
  cv::Mat3f points;  ///< On those planes. Above the horizon z is 0.

  Vec3f point(int y, int x) const { return Vec3f(points(y, x).val); }
};

/// `own` indexes the plane that the object stands on or hangs before.
Ground lookAtGround(const Photo& photo, const Figure& figure, const Setting& setting, int own,
                    const View& view);

/// The points of `plane` that `view` shows, as in Ground.
cv::Mat3f pointsOn(const Plane& plane, const Camera& camera, const View& view);

/// The logarithm of the colour that each plane would have without shadows and pattern, judged from the
/// samples where `trusted` is non-zero. It follows changes that are slower than `reach` samples.
cv::Mat3f litLevel(const cv::Mat3f& logColour, const cv::Mat1b& labels, const cv::Mat1b& trusted,
                   double reach);

/// 255 on patches wider than `width` whose `logColour` no shadow of about that `tint` would make of `level`.
cv::Mat1b oddlyColoured(const cv::Mat3f& logColour, const cv::Mat3f& level, const cv::Mat1b& seen,
                        const cv::Vec3f& tint, double width);

/// The value below which `share` of the marked samples lie. At least one must be marked.
float quantile(const cv::Mat1f& values, const cv::Mat1b& marked, double share);

/// A logarithm that stays steady in the noise near black.
cv::Mat3f logOf(const cv::Mat3f& colour);

/// The mean of the three channels.
cv::Mat1f greyOf(const cv::Mat3f& colour);

}  // namespace restage
