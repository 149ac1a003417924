#pragma once

#include "imaging/draft/parts.h"

namespace restage {

/// An item that is drawn somewhere the photo does not show it, in the light and focus of that place and with
/// the artist's treatment on top. It points to the item and the subject.
struct Mover {
  Mover(const Item& moved, const Subject& its, const Defocus& defocus = {});

  const Figure& figure() const { return subject->figureFor(*item); }
  /// The pixels of the photo that it can cover.
  cv::Rect2d bounds() const;
  /// Those that it or its shadow can reach.
  cv::Rect2d reach() const;
  Layer draw(const View& view) const;
  bool leavesShade() const { return shaded < -0.5F; }

  const Item* item;
  const Subject* subject;
  Placement placement;
  float shaded;  ///< How much more of it is in shade than the photo shows.
  std::shared_ptr<const Shadow> shadow;
  cv::Vec3f gain;
  double blur;  ///< A standard deviation, in pixels.
};

}  // namespace restage
