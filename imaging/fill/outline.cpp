#include "imaging/fill/outline.h"

#include <opencv2/imgproc.hpp>

#include "core/convex.h"
#include "core/interpolate.h"

namespace restage::fill {
namespace {

constexpr int workingSide = 400;
constexpr int leastOutlineRun = 7;    // of outline, to tell its direction
constexpr double straightness = 1.3;  // how far a straight edge strays from its chord
constexpr double edgeReach = 1.5;     // of a straight edge, in its own lengths
constexpr double handle = 0.4;        // of a curve, in its chords

using Contour = std::vector<cv::Point>;

/// Where an outline disappears.
struct LooseEnd {
  cv::Point2d at;
  cv::Point2d direction;  ///< Of unit length, into the hidden part.
  double straight = 0;    ///< For how long it has been.
};

/// `seen` is the outline, from the place at which it disappears backward.
LooseEnd endOf(const Contour& seen) {
  // The last pixels are bent by whatever hides the rest.
  const cv::Point2d at = seen[2];
  size_t length = leastOutlineRun;
  for (; length + 1 < seen.size(); ++length) {
    const cv::Point2d chord = cv::Point2d(seen[length + 1]) - at;
    const auto strays = [&](const cv::Point& point) {
      return std::abs(chord.cross(cv::Point2d(point) - at)) >= straightness * cv::norm(chord);
    };
    if (std::any_of(seen.begin() + 2, seen.begin() + length, strays)) break;
  }
  const cv::Point2d chord = at - cv::Point2d(seen[std::max<size_t>(leastOutlineRun, length * 3 / 4)]);
  return {at, chord / std::max(cv::norm(chord), 1e-6), std::max(0.0, length - 3.0 * leastOutlineRun)};
}

/// The outline from `a` to `b`.
Contour closing(const LooseEnd& a, const LooseEnd& b) {
  const cv::Point2d chord = b.at - a.at;
  double alongA = edgeReach * a.straight;
  double alongB = edgeReach * b.straight;
  const double turn = a.direction.cross(b.direction);
  const double cornerA = chord.cross(b.direction) / turn;
  const double cornerB = chord.cross(a.direction) / turn;
  if (std::abs(turn) > 0.2 && cornerA > 0 && cornerB > 0) {
    alongA = std::min(alongA, cornerA);
    alongB = std::min(alongB, cornerB);
  } else if (a.direction.dot(b.direction) < 0.5) {
    alongA = alongB = 0;
  }
  const cv::Point2d from = a.at + a.direction * alongA;
  const cv::Point2d to = b.at + b.direction * alongB;
  const double pull = handle * cv::norm(to - from);
  Contour curve{a.at};
  constexpr int steps = 24;
  for (int i = 0; i <= steps; ++i) {
    const double t = static_cast<double>(i) / steps;
    const double s = 1 - t;
    curve.emplace_back(from * (s * s * s) + (from + a.direction * pull) * (3 * s * s * t) +
                       (to + b.direction * pull) * (3 * s * t * t) + to * (t * t * t));
  }
  curve.emplace_back(b.at);
  return curve;
}

/// Draws `contour` into `whole`, with each of its stretches that `border` marks closed anew.
void complete(Contour contour, const cv::Mat1b& border, cv::Mat1b& whole) {
  const auto isHidden = [&](const cv::Point& point) { return border(point) != 0; };
  const auto firstHidden = std::ranges::find_if(contour, isHidden);
  std::ranges::rotate(contour, firstHidden);
  std::vector<Contour> stretches;
  for (auto begin = std::ranges::find_if_not(contour, isHidden); begin != contour.end();) {
    const auto end = std::find_if(begin, contour.end(), isHidden);
    if (end - begin > leastOutlineRun + 2) stretches.emplace_back(begin, end);
    begin = std::find_if_not(end, contour.end(), isHidden);
  }
  Contour outline;
  for (size_t i = 0; i < stretches.size(); ++i) {
    const Contour& stretch = stretches[i];
    const Contour curve =
        closing(endOf({stretch.rbegin(), stretch.rend()}), endOf(stretches[(i + 1) % stretches.size()]));
    outline.insert(outline.end(), stretch.begin(), stretch.end());
    outline.insert(outline.end(), curve.begin(), curve.end());
  }
  if (!outline.empty()) cv::fillPoly(whole, outline, 255);
}

}  // namespace

cv::Mat1b coverageBehind(const cv::Mat1b& visible, const cv::Mat1b& hidden) {
  const cv::Size size = fitted(visible.size(), workingSide);
  const cv::Mat1b shown = resized(visible, size) > 127;
  const cv::Mat1b border = spread(resized(hidden, size) > 64, 2.5);
  if (!cv::hasNonZero(shown & border)) return cv::Mat1b::zeros(visible.size());

  // What lies between its visible parts, as behind the bars of a chair, is part of it.
  cv::Mat1f share;
  shown.convertTo(share, CV_32F, 1. / 255);
  share = interpolated(share, shown | ~border);
  const cv::Mat1b spanned = convexHullOf(shown);
  cv::Mat1b whole = shown | (spanned & border & (share > 0.35));

  std::vector<Contour> contours;
  cv::findContours(whole, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
  for (const Contour& contour : contours) complete(contour, border, whole);

  // Smoothed, and then made as crisp as an edge in the photo.
  cv::Mat1f soft;
  whole.convertTo(soft, CV_32F, 1. / 255, -0.5);
  cv::GaussianBlur(soft, soft, {}, 1.5);
  const double enlargement = static_cast<double>(visible.cols) / size.width;
  cv::Mat1b coverage;
  resized(soft, visible.size()).convertTo(coverage, CV_8U, 255 * 2 * std::sqrt(enlargement), 127);
  return coverage & hidden;
}

}  // namespace restage::fill
