#pragma once

#include "geometry/space/view.h"

/// How well a view explains each kind of clue. Scores are log likelihoods, so they add.
namespace restage::fitting {

/// Edges run upright, or level along the sides of a few rectangular things: walls, boards, tiles, cartons.
class LineEvidence {
 public:
  explicit LineEvidence(const ViewClues& clues);

  /// For each edge, how well it points at a vanishing point; 0 is not at all.
  using Fit = Eigen::ArrayXf;

  /// `slack` is an angle that widens every edge's tolerance, for searching in coarse steps.
  Fit upright(const View& view, double slack) const;
  /// For level edges along or across the heading `yaw`.
  Fit level(const View& view, double yaw, double slack) const;
  double score(const Fit& fit) const;
  /// For the upright edges alone. They are few and short, and count for little among all the others, but only
  /// they tell where the lens's axis is.
  double uprightScore(const View& view) const;

 private:
  Fit toward(const Vec3& direction, const View& view, double slack) const;

  Eigen::ArrayXf x_, y_, alongX_, alongY_, variance_, weight_, offGround_, rarity_, steep_;
};

/// The disparity at infinity where `ground` is level in `view`.
double shiftFor(const Ground& ground, const View& view);

/// The disparity at infinity that is usual where nothing fixes it.
inline constexpr double usualShift = -0.4;

/// The ground is level and ends below the horizon, and most other surfaces are upright.
double layoutScore(const Layout& layout, const View& view);

double hintScore(const ViewHint& hint, const View& view);

/// How cameras are usually held, and the lenses that they usually have.
double habitScore(const View& view, bool seesGround);

}  // namespace restage::fitting
