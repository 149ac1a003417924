#pragma once

#include "imaging/photo/colour.h"

namespace restage {

/// A photo in linear light at any size. Full size is converted from the samples as it is read; each halving
/// is kept in half floats, which costs under three bytes a pixel in all. Safe across threads.
class PhotoPyramid {
 public:
  /// `colour` must outlive it.
  PhotoPyramid(cv::Mat samples, const Colour& colour, const Job& job);

  /// As Photo::linear.
  LinearImage sample(const cv::Rect& area, const cv::Size& size) const;

  /// Part of one row at full size.
  void read(int y, const cv::Range& columns, cv::Vec4f* light) const { read(0, y, columns, light); }

 private:
  void read(int level, int y, const cv::Range& columns, cv::Vec4f* light) const;
  void addHalving(const Job& job);

  const Colour& colour_;
  std::vector<cv::Mat> levels_;  ///< The first holds the samples.
  LinearImage converted_;        ///< Full size, where the colour is slow to convert.
};

}  // namespace restage
