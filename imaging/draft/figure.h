#pragma once

#include <memory>
#include <vector>

#include "imaging/draft/view.h"
#include "imaging/photo.h"
#include "scene/placement.h"

namespace restage {

/// A thing in the photo, cut out and laid over its relief, so that it can be seen at any pose.
class Figure {
 public:
  Figure(const Photo& photo, const Space& space, std::shared_ptr<const Mask> matte, const Job& job);

  const std::shared_ptr<const Mask>& matte() const { return matte_; }
  const Solid& solid() const { return solid_; }
  const Camera& camera() const { return camera_; }
  Placement placed(const Pose& pose) const { return place(camera_, solid_, pose); }

  /// Points spread evenly over what the photo shows of it.
  const std::vector<Vec3>& samples() const { return samples_; }

  /// The point of its surface that `pixel` of the photo shows.
  Vec3 pointAt(const cv::Point2d& pixel) const;
  bool covers(const cv::Point2d& pixel) const;

  /// As the photo shows it, on nothing.
  LinearImage drawAtHome(const View& view) const { return cutout_.seenBy(view, cv::BORDER_CONSTANT); }
  /// Reprojected from its own pixels, on nothing. `depth` gets its z, and infinity beside it.
  LinearImage draw(const Placement& placement, const View& view, cv::Mat1f& depth) const;

  cv::Rect2d bounds(const Placement& placement) const;
  std::vector<std::vector<cv::Point2d>> outline(const Placement& placement) const;

 private:
  struct Vertex {
    cv::Point2d pixel;
    Vec3 point;
  };

  void buildSheet();
  void traceOutline();

  std::shared_ptr<const Mask> matte_;
  Camera camera_;
  Solid solid_;
  Pyramid cutout_;
  std::vector<Vertex> vertices_;
  std::vector<cv::Vec3i> triangles_;
  std::vector<Vec3> samples_;
  std::vector<std::vector<Vec3>> outline_;
};

}  // namespace restage
