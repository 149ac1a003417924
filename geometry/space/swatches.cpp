#include "geometry/space/swatches.h"

#include <array>
#include <opencv2/imgproc.hpp>

#include "geometry/robust.h"

namespace restage::fitting {
namespace {

constexpr int side = Swatch::side, half = side / 2;
/// Coarse detail is taken out first and put back afterwards, so that it does not leak over the spectrum.
constexpr double coarseBlur = 2.5;
constexpr int angles = 120, lowestRing = 4, highestRing = 20;
/// A streak has so many times the power of the directions on either side of it, and of the mean.
constexpr double prominence = 2;
/// The error of its direction, in radians, times its actual prominence.
constexpr double streakError = 0.005;
constexpr int flank = 8;
constexpr size_t mostStreaks = 160;

/// A window that also shifts frequency 0 to the middle.
cv::Mat1f window() {
  cv::Mat1f result;
  cv::createHanningWindow(result, {side, side}, CV_32F);
  result = result.mul(result);
  for (int y = 0; y < side; ++y)
    for (int x = 1 - y % 2; x < side; x += 2) result(y, x) *= -1;
  return result;
}

cv::Mat1f powerOf(const cv::Mat1f& detail) {
  static const cv::Mat1f taper = window();
  cv::Mat2f spectrum;
  cv::dft(detail.mul(taper), spectrum, cv::DFT_COMPLEX_OUTPUT);
  cv::Mat1f power(side, side);
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x) {
      const double frequency = std::max(std::hypot(x - half, y - half), 1.0) / side;
      power(y, x) = spectrum(y, x).dot(spectrum(y, x)) /
                        squared(1 - std::exp(-2 * squared(CV_PI * coarseBlur * frequency))) +
                    1e-9;
    }
  return power;
}

/// How much of each ring's power lies in each direction of half a turn, summed over the rings.
std::array<float, angles> profileOf(const Swatch& swatch) {
  std::array<float, angles> profile{};
  for (int ring = lowestRing; ring <= highestRing; ++ring) {
    std::array<float, angles> values{};
    float sum = 0;
    for (int i = 0; i < angles; ++i) {
      const double angle = i * CV_PI / angles;
      sum += values[i] =
          sampled(swatch.power, {half + ring * std::cos(angle), half + ring * std::sin(angle)});
    }
    for (int i = 0; i < angles; ++i) profile[i] += values[i] / sum;
  }
  return profile;
}

bool explains(const Segment& edge, const Segment& streak) {
  const cv::Point2d along = edge.direction(), offset = streak.middle() - edge.middle();
  return edge.length() > side && std::abs(along.cross(streak.direction())) < 5 * degree &&
         std::abs(along.cross(offset)) < half && std::abs(along.dot(offset)) < edge.length() / 2 + half;
}

void addStreaks(const Swatch& swatch, std::vector<Segment>& streaks) {
  const std::array<float, angles> profile = profileOf(swatch);
  const auto at = [&](int i) { return profile[(i + angles) % angles]; };
  for (int i = 0; i < angles; ++i) {
    const double base = std::max(at(i - flank), at(i + flank));
    bool peak = at(i) > prominence * std::max(base, (highestRing - lowestRing + 1.0) / angles);
    double sum = 0, moment = 0;
    for (int offset = -flank; offset <= flank && peak; ++offset) {
      peak = at(i + offset) <= at(i);
      const double excess = std::max(0.0, at(i + offset) - (at(i) + base) / 2);
      sum += excess;
      moment += excess * offset;
    }
    if (!peak) continue;
    const double angle = (i + moment / sum) * CV_PI / angles;
    const cv::Point2d along = cv::Point2d(-std::sin(angle), std::cos(angle)) * (side / 3.0);
    streaks.push_back({swatch.middle - along, swatch.middle + along, streakError * base / at(i)});
  }
}

}  // namespace

std::vector<Swatch> swatchesOf(const cv::Mat3b& picture, const cv::Mat1b& area) {
  cv::Mat1f shade;
  cv::cvtColor(cv::Mat3f(picture), shade, cv::COLOR_RGB2GRAY);
  // In logarithms a shadow leaves a texture's contrast as it is.
  cv::log(shade + 10, shade);
  const cv::Mat1f detail = shade - blurred(shade, coarseBlur);
  std::vector<Swatch> swatches;
  for (int y = picture.rows - side; y >= 0; y -= half)
    for (int x = 0; x + side <= picture.cols; x += 2 * side / 3)
      if (const cv::Rect square(x, y, side, side); cv::countNonZero(area(square)) > 0.95 * square.area())
        swatches.push_back({{x + half - 0.5, y + half - 0.5}, powerOf(detail(square))});
  return swatches;
}

std::vector<Segment> streaksIn(const std::vector<Swatch>& swatches, const std::vector<Segment>& edges) {
  std::vector<Segment> streaks;
  for (const Swatch& swatch : swatches) addStreaks(swatch, streaks);
  // An edge knows its place, which a streak knows only to within its swatch.
  std::erase_if(streaks, [&](const Segment& streak) {
    return std::ranges::any_of(edges, [&](const Segment& edge) { return explains(edge, streak); });
  });
  std::vector<Segment> some;
  const size_t count = std::min(streaks.size(), mostStreaks);
  some.reserve(count);
  for (size_t i = 0; i < count; ++i) some.push_back(streaks[i * streaks.size() / count]);
  return some;
}

}  // namespace restage::fitting
