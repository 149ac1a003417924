#pragma once

#include <memory>

#include "core/raster.h"
#include "imaging/photo/original.h"

namespace restage {

/// Converts between rows of one photo's own samples and rows of a LinearImage. Safe across threads.
class Colour {
 public:
  static std::unique_ptr<const Colour> of(const Original& original);
  virtual ~Colour() = default;

  /// Whether toLinear is quick enough to run for every frame drawn.
  virtual bool isQuick() const = 0;
  /// Whether fromLinear can be used.
  virtual bool isReversible() const = 0;
  /// `light` has room for the row.
  virtual void toLinear(const cv::Mat& row, cv::Vec4f* light) const = 0;
  /// Sets `row` to the nearest samples. Where they have no alpha, only the straight colour is kept.
  virtual void fromLinear(const cv::Vec4f* light, cv::Mat row) const = 0;
};

}  // namespace restage
