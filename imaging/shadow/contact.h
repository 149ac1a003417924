#pragma once

#include "imaging/draft/figure.h"

namespace restage {

/// The dark line where an object meets its support. Every object has one, and without it would seem to
/// float, but it is too thin to measure and too fine for a proxy to cast.
class Contact {
 public:
  Contact() = default;
  explicit Contact(const Figure& figure);

  /// The density at a point of the support, with the object where the photo shows it.
  float at(const Vec3& point) const;

 private:
  Camera camera_;
  View view_;
  cv::Mat1f density_;
};

}  // namespace restage
