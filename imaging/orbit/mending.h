#pragma once

#include "imaging/fill.h"
#include "imaging/orbit/shot.h"
#include "scene/edit.h"

namespace restage::orbit {

/// The viewpoint of `move`, whose pivot is a point of `scenery`.
Eigen::Isometry3d viewpointOf(const Scenery& scenery, const CameraMove& move);

/// What one camera move shows of a scenery and the photo does not, filled from what both show. The planes
/// are filled together, and every other sheet from itself alone.
class Mending {
 public:
  Mending(std::shared_ptr<const Scenery> scenery, const CameraMove& move, const Sheets& shown,
          const Palette& palette, const Job& job);

  const CameraMove& move() const { return move_; }
  const Sheets& shown() const { return shown_; }

  /// For rendering `view`. `palette` must be like the one that it was made with.
  std::vector<Infill> infills(const View& view, const Palette& palette) const;

 private:
  struct Mend {
    Sheets sheets;
    Shot shot;  ///< Of those alone.
    View view;  ///< Its area is of whole pixels.
    cv::Mat1b hole;
    Fill fill;
    Pyramid picture;
  };

  void add(const Sheets& sheets, const cv::Mat1b& needed, const Palette& palette, const Job& job);

  std::shared_ptr<const Scenery> scenery_;
  CameraMove move_;
  Sheets shown_;
  std::vector<Mend> mends_;
};

}  // namespace restage::orbit
