#pragma once

#include "core/job.h"
#include "geometry/space/facets.h"
#include "geometry/space/segments.h"

namespace restage {

/// How the camera is held, and its lens.
struct View {
  double pitch = 0;  ///< In radians, positive looking down.
  double roll = 0;   ///< In radians, positive where the horizon falls to the right.
  double focal = 1;  ///< In diagonals of the frame.

  Vec3 up() const {
    return {std::sin(roll) * std::cos(pitch), -std::cos(roll) * std::cos(pitch), -std::sin(pitch)};
  }

  /// A vector along the normal of a plane in disparity, away from the camera. Its dot product with a ray is
  /// the disparity less `shift`.
  Vec3 inSpace(const Vec3& plane, double shift) const {
    return {plane.x() * focal, plane.y() * focal, plane.z() - shift};
  }
};

/// All that the picture says about the view.
struct ViewClues {
  cv::Size frame;  ///< That of the segments and the layout.
  std::vector<Segment> segments;
  Layout layout;
  std::optional<double> focal;  ///< In diagonals.
  bool measured = false;        ///< Without a disparity the layout is empty, and a ground is assumed.
};

/// The view that best explains the clues, and how well: a log likelihood ratio against chance.
struct ViewFit {
  View view;
  double score = 0;
};

ViewFit fitView(const ViewClues& clues, const Job& job);

}  // namespace restage
