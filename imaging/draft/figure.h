#pragma once

#include <memory>
#include <vector>

#include "imaging/draft/hull.h"
#include "imaging/draft/look.h"
#include "imaging/photo.h"

namespace restage {

/// A thing cut out and given a shape, so that it can be seen at any pose.
class Figure {
 public:
  /// A thing in the photo. `box`, if any, is the artist's own.
  Figure(const Photo& photo, const Space& space, const std::shared_ptr<const Mask>& matte, const Job& job,
         const std::optional<Box>& box = {});
  /// A thing that `camera` sees as `cutout`, which shows the bounds of `matte` at any size. Without a `look`
  /// of its own, it is drawn from that.
  Figure(const Camera& camera, std::shared_ptr<const Mask> matte, Solid solid, const LinearImage& cutout,
         std::shared_ptr<const Look> look = {});

  const std::shared_ptr<const Mask>& matte() const { return matte_; }
  const Hull& hull() const { return *hull_; }
  const Solid& solid() const { return hull_->solid(); }
  const Camera& camera() const { return hull_->camera(); }
  Placement placed(const Pose& pose) const { return place(camera(), solid(), pose); }

  /// Points spread evenly over what the photo shows of it.
  const std::vector<Vec3>& samples() const { return samples_; }

  /// The point of its surface that `pixel` of the photo shows.
  Vec3 pointAt(const cv::Point2d& pixel) const { return hull_->front(pixel); }
  bool covers(const cv::Point2d& pixel) const;

  /// As the photo shows it, on nothing.
  LinearImage drawAtHome(const View& view) const { return cutout_.seenBy(view, cv::BORDER_CONSTANT); }
  Layer draw(const Placement& placement, const View& view, const Shading& shading = {}) const;

  cv::Rect2d bounds(const Placement& placement) const;
  std::vector<std::vector<cv::Point2d>> outline(const Placement& placement) const;

  Mask invented;  ///< The part of its matte that the photo does not show.

 private:
  std::shared_ptr<const Mask> matte_;
  std::shared_ptr<const Hull> hull_;
  Pyramid cutout_;
  std::shared_ptr<const Look> look_;
  std::vector<Vec3> samples_;
  std::vector<std::vector<Vec3>> outline_;
};

}  // namespace restage
