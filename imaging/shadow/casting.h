#pragma once

#include <functional>

#include "imaging/shadow/shadow.h"

namespace restage {

/// A shadow at its object's new pose. While the object only slides, that is the measured shadow, carried
/// along; as it turns or rises, the proxy's under the fitted lights takes over.
class CastShadow {
 public:
  /// The point of some surface that a pixel of the photo shows.
  using Surface = std::function<Vec3(const cv::Point2d&)>;

  /// All three must outlive it.
  CastShadow(const Shadow& shadow, const Figure& figure, const Placement& placement);

  /// The pixels of the photo that the shadow or its object can reach.
  const cv::Rect2d& reach() const { return reach_; }

  /// Its density on `surface`, as `view` sees it.
  cv::Mat1f densityOn(const Surface& surface, const View& view) const;

 private:
  void addContact(const Surface& surface, const View& view, cv::Mat1f& density) const;
  float carriedAt(const Vec3& point) const;
  cv::Mat1f modelled(const Surface& surface, const View& view) const;
  cv::Rect2d carriedReach() const;
  cv::Rect2d modelledReach() const;
  cv::Rect2d around(Vec3 point, double radius) const;

  const Shadow& shadow_;
  const Figure& figure_;
  const Placement& placement_;
  Placement slide_;  ///< The placement without its turn.
  float novelty_;    ///< The share of the proxy's shadow.
  cv::Rect2d contactReach_;
  cv::Rect2d reach_;
};

}  // namespace restage
