#include "imaging/fill/lines.h"

#include <opencv2/imgproc.hpp>

namespace restage::fill {
namespace {

constexpr float levelsPerTone = 66;  // white comes to just under 255
constexpr float leastStretch = 7;
constexpr float leastSeen = 14;
constexpr size_t mostStretches = 1500;
constexpr float slack = 1;  // how far, in pixels, a stretch may lie from its line

struct Stretch {
  cv::Point2f from;
  cv::Point2f to;

  float length() const { return std::hypot(to.x - from.x, to.y - from.y); }
  cv::Point2f middle() const { return (from + to) / 2; }
};

std::vector<Stretch> stretchesOf(const Tones& tones, const cv::Mat1b& usable) {
  cv::Mat1f brightness;
  cv::transform(tones, brightness, cv::Matx14f(0.3F, 0.5F, 0.2F, 0) * levelsPerTone);
  std::vector<cv::Vec4f> segments;
  if (std::min(tones.cols, tones.rows) > leastStretch)
    cv::createLineSegmentDetector(cv::LSD_REFINE_STD, 0.8, 0.6, 1.2)->detect(cv::Mat1b(brightness), segments);
  const cv::Mat1b inner = spread(usable, -2);
  std::vector<Stretch> stretches;
  for (const cv::Vec4f& ends : segments) {
    const Stretch stretch{{ends[0], ends[1]}, {ends[2], ends[3]}};
    const cv::Point middle = stretch.middle();
    if (stretch.length() >= leastStretch && frameOf(inner.size()).contains(middle) && inner(middle))
      stretches.push_back(stretch);
  }
  std::ranges::stable_sort(stretches, std::greater(), &Stretch::length);
  stretches.resize(std::min(stretches.size(), mostStretches));
  return stretches;
}

Line lineThrough(const std::vector<Stretch>& stretches) {
  Line line;
  for (const Stretch& stretch : stretches) {
    line.centre += stretch.middle() * stretch.length();
    line.seen += stretch.length();
  }
  line.centre /= line.seen;
  // The stretches are nearly parallel, so one step of the power method finds their main axis.
  const cv::Point2f first = (stretches[0].to - stretches[0].from) / stretches[0].length();
  for (const Stretch& stretch : stretches) {
    const cv::Point2f offset = stretch.middle() - line.centre;
    const cv::Point2f run = stretch.to - stretch.from;
    line.direction += (12 * offset * offset.dot(first) + run * run.dot(first)) * stretch.length();
  }
  const float moment = std::hypot(line.direction.x, line.direction.y);
  line.direction /= moment;
  line.span = std::cbrt(moment);
  return line;
}

/// How far `stretch` is from continuing `line`; under one if it does. A short line points less surely.
float misfit(const Line& line, const Stretch& stretch) {
  const cv::Point2f run = stretch.to - stretch.from;
  const cv::Point2f offset = stretch.middle() - line.centre;
  if (run.dot(line.direction) <= 0) return 1;
  const float doubt = std::min(slack / line.span, 0.03F);
  const double aside =
      std::abs(line.direction.cross(offset)) / (slack + doubt * std::abs(offset.dot(line.direction)));
  const double askew = std::abs(line.direction.cross(run)) / (slack + doubt * stretch.length());
  return static_cast<float>(std::max(aside, askew));
}

}  // namespace

std::vector<Line> findLines(const Tones& tones, const cv::Mat1b& usable) {
  std::vector<Stretch> left = stretchesOf(tones, usable);
  std::vector<Line> lines;
  while (!left.empty()) {
    std::vector<Stretch> members;
    Line line;
    for (auto next = left.begin(); next != left.end();) {
      members.push_back(*next);
      left.erase(next);
      line = lineThrough(members);
      next = std::ranges::find_if(left, [&](const Stretch& stretch) { return misfit(line, stretch) < 1; });
    }
    if (line.seen >= leastSeen) lines.push_back(line);
  }
  return lines;
}

}  // namespace restage::fill
