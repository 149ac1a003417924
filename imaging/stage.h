#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <optional>
#include <vector>

#include "geometry/solid.h"
#include "imaging/photo.h"
#include "scene/edit.h"

namespace restage {

/// Part of the edited photo, ready to show.
struct Frame {
  LinearImage image;
  cv::Mat1b region;  ///< Non-zero where pixels may differ from the original's.
  /// Non-zero on surfaces that the photo never saw, which a turn or an orbit shows. May be empty.
  cv::Mat1b invented;
  cv::Mat1b cover;  ///< Of the items that are drawn at a new place. Empty under a moved camera.
};

/// `edit` without what it puts anywhere.
Edit emptied(Edit edit);

/// Throws Error unless there is memory for all of `photo` to be drawn anew at full size.
void requireRoomForOrbit(const Photo& photo);

/// How much of an edit is drawn over its clean plate.
struct Peel {
  bool shadows = true;
  size_t figures = SIZE_MAX;  ///< Counted from the back.
  bool painted = true;        ///< Whether the large engines' pictures lie on top.
};

struct StageParts;

/// A photo taken apart for an edit: cut-outs, shadows, and what lay behind them. It draws that edit, and any
/// other that differs only in poses, orders, copies and removals, without further analysis. An item whose
/// matte it does not know stays as the photo shows it. Immutable, and safe across threads.
///
/// One that was prepared for a moved camera also draws any other camera move; the rest ignore the camera.
/// Under a moved camera, all pixels are those of the new view.
class Stage {
 public:
  explicit Stage(std::shared_ptr<const StageParts> parts) : parts_(std::move(parts)) {}

  const StageParts& parts() const { return *parts_; }
  bool orbits() const;
  /// The viewpoint that it draws `move` from.
  Eigen::Isometry3d viewFromPhoto(const CameraMove& move) const;

  /// `area` of the edited photo, which lies within its frame, resized to `size`. The time follows `size`.
  Frame draw(const Edit& edit, const cv::Rect& area, const cv::Size& size, Peel peel = {}) const;

  /// The same, averaged down from twice the size, so that a small picture has no jagged edges.
  Frame drawEvenly(const Edit& edit, const cv::Rect& area, const cv::Size& size) const;

  /// The items of `edit` that leave `area` or come into it.
  std::vector<Item> itemsIn(const Edit& edit, const cv::Rect2d& area) const;

  /// The share of the turned objects, or after an orbit of the picture, that the photo never saw.
  double inventedShare(const Edit& edit) const;

  /// The finishes of `edit` that still count.
  Finishes finishesOf(const Edit& edit) const;

  /// The parts of the photo that `edit` can change. They do not overlap.
  std::vector<cv::Rect> windows(const Edit& edit) const;

  /// The edit at full size, as Photo::save takes it; all of it, or that within `area`.
  std::vector<Retouch> retouches(const Edit& edit, const Job& job = {}, Peel peel = {},
                                 const cv::Rect& area = {}) const;

  /// The outline of `item` at its pose, as closed polygons in the photo's pixels.
  std::vector<std::vector<cv::Point2d>> outline(const Item& item, const CameraMove& camera = {}) const;

  /// The solid of `item` with what the photo hides of it; null where it hides nothing.
  const Solid* wholeSolid(const Item& item) const;

  /// The pixel at the centre of the bottom of `item` at its pose: the point that it scales about.
  cv::Point2d foot(const Item& item, const CameraMove& camera = {}) const;

  /// The id of the frontmost item that covers `pixel`.
  std::optional<int> pick(const Edit& edit, const cv::Point2d& pixel) const;

  /// The pose in which the point of `item` that was grabbed at `from` lies under `to`, or as near as it can
  /// without reaching the horizon or the camera.
  Pose dragged(const Item& item, const cv::Point2d& from, const cv::Point2d& to,
               const CameraMove& camera = {}) const;

 private:
  bool follows(const CameraMove& move) const { return orbits() && !move.still(); }

  std::shared_ptr<const StageParts> parts_;
};

}  // namespace restage
