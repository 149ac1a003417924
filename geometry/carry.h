#pragma once

#include <opencv2/core.hpp>
#include <span>
#include <vector>

/// What RoPEMover (Oztas et al.) conditions on: where an object's tokens go, and the depth after the move.
namespace restage {

/// An object's move within a picture.
struct Carry {
  cv::Mat1b mask;      ///< Its coverage, over the whole picture; not all zero.
  cv::Point2d offset;  ///< Of its centroid, in pixels.
  double scale = 1;    ///< About its centroid.
  double farther = 0;  ///< In the units of the depth.
  bool removed = false;
};

/// The authors' code rounds the offset, and ignores the scale in the depth and in a move of less than a
/// token.
enum class Fidelity { exact, asPublished };

/// `depth` with the objects taken out, their holes filled smoothly, and the objects put in at their new
/// places.
cv::Mat1f targetDepth(const cv::Mat1f& depth, std::span<const Carry> carries, Fidelity fidelity);

/// `depth` stretched to the range from 1 to 2, and sampled at the middle of each token of `grid`.
cv::Mat1f depthGains(const cv::Mat1f& depth, const cv::Size& grid);

struct TokenMove {
  cv::Point from;
  cv::Point2f to;  ///< Within the grid.
};

/// Where each token of the object goes, in a `grid` over the picture.
std::vector<TokenMove> warpOf(const Carry& carry, const cv::Size& grid, Fidelity fidelity);

}  // namespace restage
