#pragma once

#include <QTransform>
#include <map>

#include "document/eye.h"
#include "document/shape.h"
#include "imaging/stage.h"

namespace restage {

class Workshop;

/// A composition as well as it can be shown now. Objects that the newest stage knows are placed in
/// perspective; the others are flat outlines, so that they can be picked and dragged all the same.
/// Positions are in the photo's pixels, and ids are those of the composition.
class Preview {
 public:
  Preview() = default;
  /// `lookout` is where the artist has gone to look round, if anywhere.
  Preview(const Composition& composition, const Workshop& workshop, const std::optional<CameraMove>& lookout);

  /// As corrected. Needs a photo.
  const std::shared_ptr<const Space>& space() const { return space_; }
  const Eye& eye() const { return eye_; }
  /// The same as `eye`, unless the artist is looking round.
  const Eye& pictureEye() const { return pictureEye_; }
  /// Whether the picture can be drawn from where `eye` is.
  bool pictured() const { return pictured_; }
  /// Where the photo shows the object, without a relief; null until a box has been fitted.
  const Solid* solid(int id) const;
  /// At the object's pose; nothing if it has no box or has been removed.
  std::optional<Box> box(int id) const;
  /// The object whose box `eye` sees at `pixel`, through those of `ignored`.
  std::optional<int> pickBox(const cv::Point2d& pixel, const std::vector<int>& ignored = {}) const;

  const std::optional<Stage>& stage() const { return stage_; }
  /// What `stage` is to draw.
  const Edit& edit() const { return edit_; }
  bool staged(int id) const { return item(id) != nullptr; }

  const Shape& shape(int id) const { return entries_.at(id).shape; }
  /// At the object's pose. Empty until its marking has been answered.
  const QPainterPath& outline(int id) const;
  /// Round the outline or, while there is none, round the marking.
  QRectF bounds(int id) const;
  /// The point that the object scales about.
  cv::Point2d foot(int id) const;
  /// Takes the object from where the photo shows it to where the eye sees it, as a flat card.
  QTransform flatPose(int id) const;

  /// The frontmost object at `pixel`.
  std::optional<int> pick(const cv::Point2d& pixel) const;
  /// The object that has been moved or removed from `pixel`.
  std::optional<int> vacated(const cv::Point2d& pixel) const;
  /// The pose of `object` after the point `from` of it is dragged to `to`.
  Pose dragged(const Object& object, const cv::Point2d& from, const cv::Point2d& to) const;

 private:
  struct Entry {
    Object object;
    Shape shape;
    std::optional<Solid> solid;
    mutable std::optional<QPainterPath> outline;
  };

  const Item* item(int id) const;
  QRectF homeBounds(int id) const;

  std::shared_ptr<const Space> space_;
  Eye pictureEye_;
  Eye eye_;
  bool pictured_ = true;
  std::optional<Stage> stage_;
  Edit edit_;
  std::map<int, Entry> entries_;
};

inline QPointF toQt(const cv::Point2d& point) {
  return {point.x, point.y};
}

inline cv::Point2d toCv(const QPointF& point) {
  return {point.x(), point.y()};
}

}  // namespace restage
