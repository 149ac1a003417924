#include "geometry/space/segments.h"

#include <Eigen/LU>
#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "geometry/robust.h"

namespace restage::fitting {
namespace {

constexpr double shortestPiece = 7;
constexpr double shortestSegment = 16;
constexpr size_t mostPieces = 2500;
constexpr size_t mostSegments = 320;
/// In grey levels. It is below the detector's default, so that the joints of boards and tiles are found.
constexpr double gradientNoise = 1;
constexpr double widestGap = 30;
constexpr double widestOffset = 1;
constexpr double widestBend = 5 * degree;

void keepLongest(std::vector<Segment>& segments, double shortest, size_t most) {
  std::erase_if(segments, [&](const Segment& segment) { return segment.length() < shortest; });
  std::ranges::stable_sort(segments, std::greater{}, &Segment::length);
  segments.resize(std::min(segments.size(), most));
}

/// A segment that grows by taking in the pieces that continue it.
class Chain {
 public:
  explicit Chain(const Segment& first) : whole_(first) { add(first); }

  const Segment& whole() const { return whole_; }

  bool continuesWith(const Segment& piece) const {
    const cv::Point2d from = piece.from - whole_.middle(), to = piece.to - whole_.middle();
    if (std::max(std::abs(along_.cross(from)), std::abs(along_.cross(to))) > widestOffset) return false;
    const double gap = std::abs(along_.dot(from + to)) / 2 - (whole_.length() + piece.length()) / 2;
    // The sign of a direction tells which side is the brighter, and must agree too.
    return gap < widestGap && along_.dot(piece.direction()) > std::cos(widestBend);
  }

  void add(const Segment& piece) {
    const int samples = cvCeil(piece.length() / 4);
    for (int i = 0; i <= samples; ++i)
      points_.emplace_back(piece.from + (piece.to - piece.from) * i / samples);
    cv::Vec4f line;
    cv::fitLine(points_, line, cv::DIST_L2, 0, 0.01, 0.01);
    along_ = {line[0], line[1]};
    if (along_.dot(piece.direction()) < 0) along_ = -along_;
    const cv::Point2d centre(line[2], line[3]);
    const auto place = [&](const cv::Point2d& point) { return along_.dot(point - centre); };
    whole_ = {centre + along_ * std::min(place(whole_.from), place(piece.from)),
              centre + along_ * std::max(place(whole_.to), place(piece.to))};
  }

 private:
  Segment whole_;
  cv::Point2d along_;
  std::vector<cv::Point2f> points_;
};

std::vector<Segment> joined(const std::vector<Segment>& pieces) {
  std::vector<Segment> segments;
  std::vector<char> used(pieces.size());
  for (size_t first = 0; first < pieces.size(); ++first) {
    if (used[first]) continue;
    Chain chain(pieces[first]);
    for (bool grew = true; std::exchange(grew, false);)
      for (size_t next = first + 1; next < pieces.size(); ++next) {
        if (used[next] || !chain.continuesWith(pieces[next])) continue;
        chain.add(pieces[next]);
        used[next] = grew = true;
      }
    segments.push_back(chain.whole());
  }
  return segments;
}

/// The offset along `across`, within a pixel or two of `point`, at which `grey` rises fastest, and that rise.
cv::Vec2d steepestNear(const cv::Mat1f& grey, const cv::Point2d& point, const cv::Point2d& across) {
  std::array<float, 5> profile{};
  for (int i = 0; i < 5; ++i) profile[i] = sampled(grey, point + across * (i - 2));
  double rise = 1e-6, moment = 0;
  for (int i = 0; i < 4; ++i) {
    const double step = squared(std::max(0.f, profile[i + 1] - profile[i]));
    rise += step;
    moment += step * (i - 1.5);
  }
  return {moment / rise, std::sqrt(rise)};
}

/// `segment` fitted to the edge under it. The scatter about the fit tells a ruled edge from a streak of
/// texture.
Segment traced(const Segment& segment, const cv::Mat1f& grey) {
  const cv::Point2d along = segment.direction(), across(along.y, -along.x);
  const int reach = cvFloor(segment.length() / 2) - 1;
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
  for (int t = -reach; t <= reach; ++t) {
    const cv::Vec2d edge = steepestNear(grey, segment.middle() + along * t, across);
    const Eigen::Vector3d sample(t, 1, edge[0]);
    moments += edge[1] * sample * sample.transpose();
  }
  moments /= moments(1, 1);
  const Eigen::Matrix2d inverse = moments.topLeftCorner<2, 2>().inverse();
  const Eigen::Vector2d sums = moments.topRightCorner<2, 1>(), line = inverse * sums;
  const double scatter = std::max(0.0, moments(2, 2) - line.dot(sums));
  const cv::Point2d middle = segment.middle() + across * line[1];
  const cv::Point2d half = (along + across * line[0]) * segment.length() / 2;
  return {middle - half, middle + half, std::sqrt(scatter * inverse(0, 0) / segment.length())};
}

}  // namespace

std::vector<Segment> findSegments(const cv::Mat3b& picture) {
  if (std::min(picture.rows, picture.cols) < shortestSegment) return {};
  cv::Mat1b grey;
  cv::cvtColor(picture, grey, cv::COLOR_RGB2GRAY);
  std::vector<cv::Vec4f> lines;
  cv::createLineSegmentDetector(cv::LSD_REFINE_STD, 0.8, 0.6, gradientNoise)->detect(grey, lines);
  std::vector<Segment> pieces;
  pieces.reserve(lines.size());
  for (const cv::Vec4f& line : lines) pieces.push_back({{line[0], line[1]}, {line[2], line[3]}});
  keepLongest(pieces, shortestPiece, mostPieces);
  std::vector<Segment> segments = joined(pieces);
  keepLongest(segments, shortestSegment, mostSegments);
  const cv::Mat1f smooth = blurred(grey, 0.7);
  for (Segment& segment : segments) segment = traced(traced(segment, smooth), smooth);
  return segments;
}

}  // namespace restage::fitting
