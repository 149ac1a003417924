#pragma once

#include <QImage>
#include <QPainterPath>

#include "document/project.h"

namespace restage {

/// What has been computed from a marking. Until it is `matted`, the rest may be that of the object's
/// previous marking, which stands in meanwhile.
struct Shape {
  enum class State { waiting, outlined, matted };

  State state = State::waiting;
  QPainterPath outline;                ///< Where the photo shows the object, in its pixels.
  std::shared_ptr<const Space> space;  ///< What the outline was chosen with; the matte must choose alike.
  std::shared_ptr<const Mask> quick;   ///< What `outline` was first traced from: the whole frame, reduced.
  std::shared_ptr<const Mask> answer;  ///< The matte of the clicks alone.
  std::shared_ptr<const Mask> matte;   ///< Null where nothing is marked.
  size_t strokes = 0;                  ///< How many brush strokes `matte` includes.
  QImage thumbnail;

  /// Whether the marking turned out to cover nothing.
  bool blank() const { return state == State::matted && !matte; }
};

/// All that it takes to compute a shape. `selector` may be null if the marking has no clicks.
struct ShapeRequest {
  Photo photo;
  std::shared_ptr<const Selector> selector;
  std::shared_ptr<const Marking> marking;
  Shape shape;
};

/// The request's shape with a quick outline.
Shape outlined(const ShapeRequest& request);

/// The request's shape with its matte at full size.
Shape matted(const ShapeRequest& request, const Job& job);

/// The shape of a marking whose matte is known.
Shape restored(const Photo& photo, const Marking& marking, const Matting& matting);

/// The box round a shape that has a matte or, failing that, a quick outline; nothing if it covers nothing.
std::optional<PinnedBox> boxOf(const Marking& marking, const Shape& shape, const Space& space);

/// Closed polygons as one path, in which a polygon inside another is a hole.
QPainterPath pathOf(const std::vector<std::vector<cv::Point2d>>& polygons);

/// A copy of 8-bit sRGB pixels with straight alpha, in the format that Qt draws fastest.
QImage imageOf(const cv::Mat4b& pixels);

}  // namespace restage
