#pragma once

#include <string>
#include <vector>

#include "geometry/camera.h"

namespace restage {

/// The photo that comes with the program, and what is known of it.
struct Sample {
  std::vector<unsigned char> file;  ///< A JPEG.
  double focal = 1;
  cv::Point2d centre;
  Plane floor;
  std::string credit;
};

Sample bundledSample();

}  // namespace restage
