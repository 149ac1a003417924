#pragma once

#include "geometry/solid/portrait.h"

namespace restage::fitting {

/// The likeliest shape behind a portrait, in the portrait's unit of length.
struct Guess {
  cv::Mat1f nearness;  ///< Inverse depth over the foot's, less 1, over the portrait's angle.
  cv::Point2d foot;    ///< The centre of the box's bottom face, from the portrait's middle.
  double height = 0;
  double meanSide = 0;  ///< Of the box's width and depth.
  cv::Point2d stretch;  ///< Half the width less the depth, times the direction of twice the yaw.
  cv::Point2d heading;  ///< The direction of four times the yaw; shorter the less sure.
};

/// Runs the small network that tools/shape_prior trains on random shapes.
Guess guessShape(const Portrait& portrait);

}  // namespace restage::fitting
