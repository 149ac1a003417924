#pragma once

#include <Eigen/Geometry>
#include <bitset>
#include <functional>

#include "imaging/orbit/scenery.h"

namespace restage::orbit {

/// Some of a scenery's sheets, by their indices.
using Sheets = std::bitset<256>;

/// Colours for what the photo does not show of some sheets, in the samples of the view being rendered.
struct Infill {
  Sheets sheets;
  Patch colours;
  cv::Mat1b known;  ///< The size of `colours`.
};

/// Where a view takes its colours from.
struct Palette {
  /// The photo's pixels within an area of its frame, at a size.
  std::function<LinearImage(const cv::Rect&, const cv::Size&)> photo;
  /// Non-zero where those show what lay behind a thing that has gone. May be empty.
  Chart<uchar> bared;
  Chart<cv::Vec4f> shade;       ///< Multiplies whatever lies along the photo's rays within it. May be empty.
  std::vector<Infill> infills;  ///< Where they have nothing, a sheet's guess is used.
  bool sharp = true;            ///< Bicubic, as against bilinear.
};

struct Rendering {
  LinearImage image;
  cv::Mat1b unseen;    ///< How much of each sample the photo does not show.
  cv::Mat1b sheets;    ///< The sheet that covers most of each sample.
  cv::Mat1f nearness;  ///< Its 1/z from the new viewpoint, to within a few per cent.
  cv::Mat1b lacking;   ///< The sheet behind it, if that shows through and is unseen there.
};

/// A scenery from one viewpoint, through the photo's lens. It points into the scenery.
class Shot {
 public:
  Shot(const Scenery& scenery, const Eigen::Isometry3d& viewFromPhoto, const Sheets& shown);

  /// The time follows the size of `view`, whose area may leave the frame.
  Rendering render(const View& view, const Palette& palette) const;

  /// A value that is linear in the new picture's pixels.
  struct Ramp {
    float x = 0;
    float y = 0;
    float offset = 0;  ///< At the triangle's first corner.
  };

  struct Triangle {
    std::array<cv::Point2f, 3> corners;
    Ramp nearness;               ///< With a bias that decides between surfaces that nearly meet.
    std::array<Ramp, 3> source;  ///< The photo's pixel, in homogeneous coordinates.
    const Facet* facet = nullptr;
  };

 private:
  void add(const Facet& facet, const cv::Matx34f& pixelFromSource);

  const Scenery& scenery_;
  std::vector<Triangle> triangles_;
  cv::Matx33f farFromView_;  ///< To the photo's pixels, for what lies at the scenery's `far`.
  double magnification_ = 1;
};

}  // namespace restage::orbit
