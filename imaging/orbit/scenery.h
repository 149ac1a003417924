#pragma once

#include <memory>
#include <vector>

#include "geometry/space.h"
#include "imaging/draft/view.h"
#include "imaging/photo.h"

namespace restage::orbit {

/// Samples of part of the photo's plane.
template <class Pixel>
struct Chart {
  View view;
  cv::Mat_<Pixel> pixels;
};

/// A surface of the photo, continued behind whatever hides it and beyond the frame. Its charts are in the
/// photo's view.
struct Sheet {
  std::optional<Plane> plane;
  std::shared_ptr<const Mask> matte;  ///< Set for a thing.
  Chart<float> nearness;              ///< 1/z, for a sheet that is no plane.
  Chart<uchar> coverage;              ///< Of the part in the photo; zero beyond the chart.
  Chart<uchar> seen;                  ///< Where the photo's pixels are its own; likewise.
  Chart<uchar> extension;             ///< The coverage of the rest. Its border continues outward.
  Chart<cv::Vec4f> guess;             ///< A quick stand-in for the colours that are not seen.

  float nearnessAt(const Camera& camera, const cv::Point2d& pixel) const;
};

enum class Share : uchar { none, some, all };

/// A rectangle of the photo's plane within which a sheet is two flat triangles.
struct Facet {
  cv::Point2f first;                ///< The top left corner.
  cv::Point2f last;                 ///< The bottom right one.
  std::array<float, 4> nearness{};  ///< At the corners, row by row.
  uchar sheet = 0;
  Share covered = Share::all;
  Share seen = Share::all;
};

/// A whole photo as sheets in space, which can be seen from any viewpoint.
struct Scenery {
  static constexpr uchar nothing = 255;  ///< In place of a sheet's index.

  Space space;
  std::vector<Sheet> sheets;
  std::vector<Facet> facets;
  Chart<uchar> owners;  ///< The sheet that each pixel of the frame shows.
  /// Stands in where a view meets no sheet at all, at the nearness `far`.
  Chart<cv::Vec4f> beyond;
  float far = 1;

  /// The point that `pixel` shows, or the nearest pixel within the frame.
  Vec3 pointAt(const cv::Point2d& pixel) const;
};

/// Takes `photo` apart. The `things` keep their own outlines, found to `detail` pixels along the longer side;
/// they may overlap. Those that are also `loose` can be left out of a view.
Scenery sceneryOf(const Photo& photo, const Space& space, std::vector<std::shared_ptr<const Mask>> things,
                  const std::vector<std::shared_ptr<const Mask>>& loose, int detail, const Job& job);

}  // namespace restage::orbit
