#pragma once

#include <memory>

#include "core/job.h"
#include "core/raster.h"
#include "imaging/orbit/depths.h"

namespace restage::orbit {

/// A part of the photo that does not hide itself, and so can be bent as one sheet.
struct Region {
  std::optional<Plane> plane;
  std::shared_ptr<const Mask> matte;  ///< Set for a thing. A region with neither is clutter.
  bool loose = false;                 ///< A thing that may be left out of a view.
  bool lumped = false;                ///< Made of several, of which `matte` is one.
  Mask coverage;                      ///< At the size of the partition's `owners`.
  cv::Mat1b core;                     ///< Where the depths are its own, at their size.
};

struct Partition {
  std::vector<Region> regions;  ///< Planes, then clutter, then things in the order given.
  cv::Mat1b owners;             ///< The region of each pixel.
};

inline constexpr size_t mostThings = 120;

/// Cuts `picture`, which shows a frame of `frame` pixels, along the mattes of at most `mostThings` `things`,
/// and along those of its own edges at which the depth jumps. Later things lie over earlier ones. Those that
/// are not `loose` may become part of a plane or of each other.
Partition partition(const cv::Mat3b& picture, const cv::Size& frame, const Depths& depths,
                    const std::vector<std::shared_ptr<const Mask>>& things,
                    const std::vector<std::shared_ptr<const Mask>>& loose, const Job& job);

}  // namespace restage::orbit
