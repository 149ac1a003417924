#pragma once

#include <memory>
#include <vector>

#include "imaging/shadow/shadow.h"

namespace restage {

/// Part of the photo as it would be without one object and its shadow.
struct Plate {
  Pyramid pixels;
  Pyramid region;  ///< Non-zero where the pixels differ from those that the plate was made over.

  /// Lays it over `image`, which shows `view`, and marks what it changed in `changed`.
  void draw(const View& view, LinearImage& image, cv::Mat1b& changed) const;
};

/// What a plate is made from.
struct PlateTask {
  const Photo& photo;
  const Figure& figure;
  const Setting& setting;
  const Shadow& shadow;
  std::vector<std::shared_ptr<const Plate>> under;  ///< The plates of objects taken out before this one.
  Mask extra;                                       ///< To fill as well.
  int longest = 0;                                  ///< The most samples along its longer side.
  Repairs repairs;                                  ///< Those near it.
};

/// The pixels that a plate for this object and shadow reads or changes.
cv::Rect plateArea(const Figure& figure, const Shadow& shadow, const Mask& extra);

Plate makePlate(const PlateTask& task, const Job& job);

}  // namespace restage
