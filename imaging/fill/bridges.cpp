#include "imaging/fill/bridges.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"

namespace restage::fill {
namespace {

constexpr int halfWidth = 4;
constexpr int margin = 2;          // steps beside the hole that say nothing
constexpr int leastRun = 8;        // of a line up to the hole, for it to be bridged
constexpr int leastLoneRun = 24;   // the same, for it to be continued from one side
constexpr int longestBreak = 9;    // within a run, as where another line crosses
constexpr int profileLength = 40;  // of the part of a run that gives the line's look
constexpr float leastContrast = 1;
constexpr float bridgeTrust = 0.7F;
constexpr float loneReach = 2;  // of a line continued from one side, in lengths of its run

/// The looks across a line.
using Profile = Eigen::Array<float, 4, 2 * halfWidth + 1>;

/// A line's mean profile, and the mean square by which its looks stray from that.
struct Section {
  Profile profile = Profile::Zero();
  float scatter = 0;

  Section toward(const Section& other, float share) const {
    return {profile + (other.profile - profile) * share, std::lerp(scatter, other.scatter, share)};
  }
};

/// What is seen of a line on one side of the hole.
struct End {
  int run = 0;
  bool blind = false;  ///< The frame or a forbidden object leaves no room to see it.
  Section section;
  uchar label = Surfaces::clutter;
};

float contrastOf(const Profile& profile) {
  const auto across = [&](int reach) {
    return profile(0, halfWidth - reach) - profile(0, halfWidth + reach);
  };
  return std::max(across(1), across(2));
}

class Bridges {
 public:
  explicit Bridges(const Canvas& canvas)
      : canvas_(canvas),
        sums_(canvas.hole.size(), cv::Vec4f()),
        scatters_(canvas.hole.size(), 0.F),
        weights_(canvas.hole.size(), 0.F) {}

  void add(const Line& line) {
    const int limit = canvas_.hole.cols + canvas_.hole.rows;
    const auto hidden = [&](int along) {
      const cv::Point pixel = line.at(along);
      return canvas_.contains(pixel) && canvas_.clearance(pixel) <= margin;
    };
    for (int along = -limit; along < limit; ++along) {
      const int first = along;
      while (hidden(along)) ++along;
      if (along > first) span(line, first - 1, along);
    }
  }

  void drawOn(Canvas& canvas) const {
    const cv::Mat1f trust = cv::min(weights_, 1) * bridgeTrust;
    const cv::Mat1b drawn = canvas.hole & (trust > canvas.trust);
    weighted(sums_, 1 / cv::max(weights_, 1e-6)).copyTo(canvas.looks, drawn);
    cv::Mat1f(scatters_ / cv::max(weights_, 1e-6)).copyTo(canvas.leeway, drawn);
    trust.copyTo(canvas.trust, drawn);
    canvas.bridged = cv::min(weights_, 1);
  }

 private:
  Profile profileAt(const Line& line, int along) const {
    Profile profile;
    for (int i = 0; i < profile.cols(); ++i)
      profile.col(i) = lookBetween(canvas_.looks, line.at(along, i - halfWidth));
    return profile;
  }

  Section sectionOf(const Line& line, int start, int step, int length) const {
    Section section;
    for (int i = 0; i < length; ++i) {
      const Profile profile = profileAt(line, start + i * step);
      section.profile += profile / length;
      section.scatter += profile.square().sum() / length;
    }
    section.scatter =
        std::max(0.F, section.scatter - section.profile.square().sum()) / section.profile.cols();
    return section;
  }

  /// Follows `line` away from the hole, from `start`, for as long as its edge is there.
  End endOf(const Line& line, int start, int step) const {
    End end;
    int seen = 0;
    // Grain is as often darker as brighter across the line, and so never adds up to a run.
    for (float credit = 0, most = 0; credit > most - longestBreak; ++seen) {
      const cv::Point pixel = line.at(start + seen * step);
      if (!canvas_.contains(pixel) || !canvas_.usable(pixel)) {
        end.blind = seen < leastRun + longestBreak;
        break;
      }
      const float contrast = contrastOf(profileAt(line, start + seen * step));
      credit += std::clamp(contrast / leastContrast - 1, -1.5F, 0.6F);
      if (credit > most) std::tie(most, end.run) = std::pair(credit, seen + 1);
    }
    if (end.run < leastRun) return end;
    end.label = canvas_.labels(cv::Point(line.at(start + (leastRun - 1) * step)));
    end.section = sectionOf(line, start, step, std::min(end.run, profileLength));
    const Profile& profile = end.section.profile;
    if (contrastOf(profile) < std::sqrt(end.section.scatter)) end.run = 0;
    return end;
  }

  void span(const Line& line, int before, int after) {
    const End first = endOf(line, before, -1);
    const End last = endOf(line, after, 1);
    const int gap = after - before;
    if (std::min(first.run, last.run) >= leastRun && first.run + last.run >= leastLoneRun) {
      for (int i = 1; i < gap; ++i)
        draw(line, before + i, first.section.toward(last.section, static_cast<float>(i) / gap), 1);
    } else {
      prolong(line, first, before, 1, gap, last.blind);
      prolong(line, last, after, -1, gap, first.blind);
    }
  }

  /// Continues a line from one `end` while it stays on its surface.
  void prolong(const Line& line, const End& end, int start, int step, int gap, bool mayComeOut) {
    const cv::Mat1f& foreign = canvas_.foreign[end.label];
    if (end.run < leastLoneRun || foreign.empty()) return;
    const auto onSurface = [&](int i) { return foreign(cv::Point(line.at(start + i * step))) < 1; };
    int length = 1;
    while (length < gap && onSurface(length)) ++length;
    float reach = loneReach * end.run;
    if (length == gap && !mayComeOut) reach = std::min(reach, gap / 2.F);
    for (int i = 1; i < length && i < reach; ++i)
      draw(line, start + i * step, end.section, std::min(0.8F, 1.5F * (1 - i / reach)));
  }

  void draw(const Line& line, int along, const Section& section, float weight) {
    for (int i = 0; i < section.profile.cols(); ++i) {
      const cv::Point2f point = line.at(along, i - halfWidth);
      const cv::Point corner(cvFloor(point.x), cvFloor(point.y));
      for (const cv::Point& pixel :
           {corner, corner + cv::Point(1, 0), corner + cv::Point(0, 1), corner + cv::Point(1, 1)}) {
        if (!canvas_.contains(pixel)) continue;
        const float share = weight * (1 - std::abs(point.x - pixel.x)) * (1 - std::abs(point.y - pixel.y));
        Look::Map(sums_(pixel).val) += section.profile.col(i) * share;
        scatters_(pixel) += section.scatter * share;
        weights_(pixel) += share;
      }
    }
  }

  const Canvas& canvas_;
  Looks sums_;
  cv::Mat1f scatters_;
  cv::Mat1f weights_;
};

}  // namespace

void bridgeLines(const std::vector<Line>& lines, Canvas& canvas) {
  Bridges bridges(canvas);
  for (const Line& line : lines) bridges.add(line);
  bridges.drawOn(canvas);
}

}  // namespace restage::fill
