#pragma once

#include "core/job.h"
#include "geometry/space/facets.h"
#include "geometry/space/segments.h"

namespace restage::fitting {

/// How the camera is held, and its lens.
struct View {
  double pitch = 0;    ///< In radians, positive looking down.
  double roll = 0;     ///< In radians, positive where the horizon falls to the right.
  double focal = 1;    ///< In diagonals of the frame.
  cv::Point2d centre;  ///< Where the lens's axis meets the picture, in diagonals from its middle.

  /// The view through the middle of the frame that has about the same horizon.
  View centred() const { return {std::atan(std::tan(pitch) - centre.y / focal), roll, focal}; }

  /// Pitch, roll and the logarithm of the focal length.
  Vec3 coordinates() const { return {pitch, roll, std::log(focal)}; }
  static View at(const Vec3& coordinates) {
    return {coordinates[0], coordinates[1], std::exp(coordinates[2])};
  }

  Vec3 up() const {
    return {std::sin(roll) * std::cos(pitch), -std::cos(roll) * std::cos(pitch), -std::sin(pitch)};
  }

  /// A vector along the normal of a plane in disparity, away from the camera. Its dot product with a ray is
  /// the disparity less `shift`.
  Vec3 inSpace(const Vec3& plane, double shift) const {
    return {plane.x() * focal, plane.y() * focal, plane.dot(Vec3(centre.x, centre.y, 1)) - shift};
  }
};

/// An estimate of a view's coordinates, and the inverse of its covariance.
struct ViewHint {
  Vec3 mean;
  Eigen::Matrix3d precision;
  double trust = 1;  ///< From 0 to 1.
};

/// All that the picture says about the view.
struct ViewClues {
  cv::Size frame;  ///< That of the segments and the layout.
  std::vector<Segment> segments;
  Layout layout;
  std::optional<double> focal;  ///< In diagonals.
  bool measured = false;        ///< Without a disparity the layout is empty, and a ground is assumed.
  std::optional<ViewHint> hint;
};

/// The view that best explains the clues, and how well: a log likelihood ratio against chance.
struct ViewFit {
  View view;
  double score = 0;
};

ViewFit fitView(const ViewClues& clues, const Job& job);

/// The view of `fit`, or that of a lens that explains the clues clearly better: one whose picture has been
/// cropped off centre, one that is shifted or whose keystone has been corrected, or one with barrel
/// distortion.
View withRealLens(const ViewClues& clues, const ViewFit& fit, const Job& job);

/// Whether the edges are clearly more like those of a surface seen face on than those of `view`.
bool edgesLookFaceOn(const ViewClues& clues, const View& view);

}  // namespace restage::fitting
