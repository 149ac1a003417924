#pragma once

#include "geometry/solid.h"

namespace restage {

/// A box that keeps its place in the picture when the space changes, as it does once the photo has been
/// analysed and with every correction.
class PinnedBox {
 public:
  /// A `standing` box rests on its bottom face; any other hangs or floats.
  PinnedBox(const Box& box, const Space& space, bool standing = true);

  PinnedBox() = default;

  /// For the project file.
  void visitFields(auto& visit) {
    visit("box", box_);
    visit("standing", standing_);
    visit("focal", focal_, 1e-3, 1e7);
    visit("up", up_);
    visit("camera_height", height_);
  }

  /// Without a relief. In the space that it was made for, its box is exactly the given one.
  Solid in(const Space& space) const;

  bool operator==(const PinnedBox&) const = default;

 private:
  Box box_;
  bool standing_ = true;
  double focal_ = 1;
  Vec3 up_ = -Vec3::UnitY();
  double height_ = 0;  ///< Of the camera above the floor; 0 without one.
};

}  // namespace restage
