#include "geometry/carry.h"

#include <Eigen/SparseCholesky>
#include <opencv2/imgproc.hpp>

#include "core/raster.h"

namespace restage {
namespace {

/// In pixels: how far round an object its depth has leaked, and how wide its edge is blended.
constexpr int margin = 3;

double peakOf(const cv::Mat1b& coverage) {
  double peak = 0;
  cv::minMaxLoc(coverage, nullptr, &peak);
  return peak;
}

/// Where `coverage` is over half of its peak, so that even the thinnest object covers something.
cv::Mat1b solidPart(const cv::Mat1b& coverage) {
  return coverage > std::floor(peakOf(coverage) / 2);
}

cv::Point2d centroidOf(const cv::Mat1b& mask) {
  const cv::Moments moments = cv::moments(mask, true);
  return {moments.m10 / moments.m00, moments.m01 / moments.m00};
}

cv::Mat1f distanceToZero(const cv::Mat1b& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(mask, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  return distance;
}

/// By `margin` steps between neighbours that share a side. Nothing lies beyond the frame.
cv::Mat1b morphed(const cv::Mat1b& mask, int operation) {
  cv::Mat1b result;
  cv::morphologyEx(mask, result, operation, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}), {-1, -1},
                   margin, cv::BORDER_CONSTANT, 0);
  return result;
}

/// The zero of `tainted` at `distance` from `pixel`: the leftmost, and of those the upper.
cv::Point nearestClean(const cv::Mat1b& tainted, const cv::Point& pixel, float distance) {
  const int square = cvRound(distance * distance), reach = cvFloor(std::sqrt(square));
  for (int across = -reach; across <= reach; ++across) {
    const int down = cvRound(std::sqrt(square - across * across));
    if (down * down + across * across != square) continue;
    for (const cv::Point& other : {pixel + cv::Point(across, -down), pixel + cv::Point(across, down)}) {
      if (frameOf(tainted.size()).contains(other) && tainted(other) == 0) return other;
    }
  }
  return pixel;
}

/// Solves Laplace's equation in `hole`.
void relax(cv::Mat1f& depth, const cv::Mat1b& hole) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(hole, pixels);
  const auto count = static_cast<int>(pixels.size());
  cv::Mat1i numbers(hole.size(), -1);
  for (int i = 0; i < count; ++i) numbers(pixels[i]) = i;
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::VectorXd known = Eigen::VectorXd::Zero(count);
  for (int i = 0; i < count; ++i) {
    for (const cv::Point& step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const cv::Point next = pixels[i] + step;
      if (!frameOf(hole.size()).contains(next)) continue;
      entries.emplace_back(i, i, 1);
      if (numbers(next) >= 0) entries.emplace_back(i, numbers(next), -1);
      if (numbers(next) < 0) known[i] += depth(next);
    }
  }
  Eigen::SparseMatrix<double> laplacian(count, count);
  laplacian.setFromTriplets(entries.begin(), entries.end());
  const Eigen::VectorXd solution = Eigen::SimplicialLDLT(laplacian).solve(known);
  for (int i = 0; i < count; ++i) depth(pixels[i]) = static_cast<float>(solution[i]);
}

cv::Mat1f depthBehind(const cv::Mat1f& depth, const cv::Mat1b& hole) {
  cv::Mat1f behind = depth.clone();
  const cv::Mat1b tainted = morphed(hole, cv::MORPH_DILATE);
  if (!cv::hasNonZero(~tainted)) return behind;
  const cv::Mat1f distance = distanceToZero(tainted);
  std::vector<cv::Point> ring;
  cv::findNonZero(tainted & ~hole, ring);
  for (const cv::Point& pixel : ring) behind(pixel) = depth(nearestClean(tainted, pixel, distance(pixel)));
  relax(behind, hole);
  return behind;
}

/// The object's depth at its new place, and zero beside it.
cv::Mat1f carried(const cv::Mat1f& depth, const Carry& carry, Fidelity fidelity) {
  const cv::Mat1b mask = solidPart(carry.mask);
  const bool published = fidelity == Fidelity::asPublished;
  const double scale = published ? 1 : carry.scale;
  const cv::Point2d shift =
      published ? cv::Point2d(cv::Point(carry.offset)) : carry.offset + centroidOf(mask) * (1 - scale);
  cv::Mat1f own = cv::Mat1f::zeros(depth.size()), moved;
  cv::Mat1f(cv::max(depth + carry.farther, 1e-6)).copyTo(own, mask);
  cv::warpAffine(own, moved, cv::Matx23d(scale, 0, shift.x, 0, scale, shift.y), depth.size(),
                 cv::INTER_NEAREST);
  if (!published) return moved;

  // What leaves the frame piles up on its edge, at the object's median depth.
  std::vector<cv::Point> pixels;
  cv::findNonZero(mask, pixels);
  std::ranges::sort(pixels, {}, [&](const cv::Point& pixel) { return own(pixel); });
  const float median = (own(pixels[pixels.size() / 2]) + own(pixels[(pixels.size() - 1) / 2])) / 2;
  for (const cv::Point& pixel : pixels) {
    const cv::Point to = pixel + cv::Point(shift);
    float& value = moved(std::clamp(to.y, 0, depth.rows - 1), std::clamp(to.x, 0, depth.cols - 1));
    if (value == 0) value = median;
  }
  return moved;
}

}  // namespace

cv::Mat1f targetDepth(const cv::Mat1f& depth, std::span<const Carry> carries, Fidelity fidelity) {
  cv::Mat1b holes = cv::Mat1b::zeros(depth.size());
  for (const Carry& carry : carries) holes |= solidPart(carry.mask);
  cv::Mat1f target = carries.empty() ? depth.clone() : depthBehind(depth, holes);
  for (const Carry& carry : carries) {
    if (carry.removed) continue;
    const cv::Mat1f own = carried(depth, carry, fidelity);
    const cv::Mat1b covered = own > 0;
    cv::Mat1f weight = cv::min(distanceToZero(covered) / margin, 1);
    weight.setTo(1, morphed(covered, cv::MORPH_ERODE));
    cv::Mat1f(target + weight.mul(own - target)).copyTo(target, covered & (own < target));
  }
  return target;
}

cv::Mat1f depthGains(const cv::Mat1f& depth, const cv::Size& grid) {
  double least = 0, most = 0;
  cv::minMaxLoc(depth, &least, &most);
  cv::Mat1f gains;
  cv::resize((depth - least) / (most - least + 1e-8) + 1, gains, grid, 0, 0, cv::INTER_LINEAR);
  return gains;
}

std::vector<TokenMove> warpOf(const Carry& carry, const cv::Size& grid, Fidelity fidelity) {
  const bool published = fidelity == Fidelity::asPublished;
  const int cell = carry.mask.cols / grid.width;
  const cv::Point2d offset = published ? cv::Point2d(cv::Point(carry.offset / cell)) : carry.offset / cell;
  if (carry.removed || (offset == cv::Point2d() && (published || carry.scale == 1))) return {};

  cv::Mat1b taken(grid);
  taken.forEach([&](uchar& token, const int* at) {
    const cv::Mat1b part = carry.mask(cv::Rect(at[1] * cell, at[0] * cell, cell, cell));
    token = published ? (part(cell / 2, cell / 2) > 127 ? 255 : 0) : cvCeil(cv::mean(part)[0]);
  });
  std::vector<cv::Point> tokens;
  cv::findNonZero(solidPart(taken), tokens);
  const cv::Point2d centre =
      published ? centroidOf(taken)
                : (centroidOf(solidPart(carry.mask)) + cv::Point2d(0.5, 0.5)) / cell - cv::Point2d(0.5, 0.5);
  std::vector<TokenMove> moves;
  for (const cv::Point& token : tokens) {
    const cv::Point2d free = (cv::Point2d(token) - centre) * carry.scale + centre + offset;
    const cv::Point2f to =
        cv::Point2d(std::clamp(free.x, 0.0, grid.width - 1.0), std::clamp(free.y, 0.0, grid.height - 1.0));
    moves.push_back({token, published ? cv::Point2f(cv::Point(to)) : to});
  }
  return moves;
}

}  // namespace restage
