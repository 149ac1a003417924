#pragma once

#include "geometry/space.h"

namespace restage {

/// How the surroundings of a region lie in depth, as shares of its outline within the frame.
struct Surroundings {
  double behind = 0;      ///< The region hides them, as an object hides its background.
  double joined = 0;      ///< They stand out too, at the region's own depth: the rest of the same thing.
  bool grounded = false;  ///< The floor begins right under its lowest part.
};

/// What stands out from the floor and the walls of a measured space, on a grid over the whole frame.
class Prominence {
 public:
  Prominence(const Space& space, const cv::Size& grid);

  /// Where things probably are, and how clearly: positive on bumps in the depth and on the near side of
  /// steps.
  const cv::Mat1f& promise() const { return promise_; }

  /// The cells on bumps.
  cv::Mat1b raised() const;

  /// The cells that lie on the floor.
  const cv::Mat1b& floor() const { return floor_; }

  /// The cells that face upward, at any height.
  const cv::Mat1b& level() const { return level_; }

  Surroundings around(const cv::Mat1b& region) const;

  /// Whether the object `load` rests on `carrier`, which then lies right under it and at its depth.
  bool carries(const cv::Mat1b& carrier, const cv::Mat1b& load) const;

  /// The cells within `reach` of `region` that stand out, and are about as far off as the part of it next to
  /// them.
  cv::Mat1b levelWith(const cv::Mat1b& region, double reach) const;

  /// The cells of `region` that stand out most from the rest of it.
  cv::Mat1b frontOf(const cv::Mat1b& region) const;

  /// The pieces of `group` that lie wholly behind `member`, which is within it.
  cv::Mat1b strangersTo(const cv::Mat1b& member, const cv::Mat1b& group) const;

  /// The cells that stand out and are reached from `region` without crossing a step, with the region.
  cv::Mat1b bodyOf(const cv::Mat1b& region) const;

 private:
  cv::Mat1f nearness_;  ///< -log z, so that differences are relative.
  cv::Mat1f rise_;      ///< By how much a cell is nearer than the widest surface that fits behind it.
  cv::Mat1f step_;      ///< The height of an abrupt change at or next to a cell.
  cv::Mat1f promise_;
  cv::Mat1b floor_;
  cv::Mat1b level_;
};

}  // namespace restage
