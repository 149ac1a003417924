#include "pipeline/selection/gaps.h"

#include <opencv2/imgproc.hpp>

#include "geometry/robust.h"

namespace restage {
namespace {

constexpr int leastGapCells = 1500;    // fewer say too little about the object's colours
constexpr double surroundings = 16;    // in cells
constexpr double doubtful = 0.55;      // as a share of the object's usual logit
constexpr double leastOpening = 0.03;  // of the object
constexpr double clearOdds = 12;
constexpr int levels = 12;  // per channel

/// How common each cell's colour is among the `samples`.
cv::Mat1f likelihood(const cv::Mat3b& picture, const cv::Mat1b& samples) {
  const auto binOf = [](const cv::Vec3b& colour) {
    return (colour[0] * levels / 256 * levels + colour[1] * levels / 256) * levels + colour[2] * levels / 256;
  };
  std::vector<float> shares(levels * levels * levels);
  const float each = 1.F / static_cast<float>(std::max(1, cv::countNonZero(samples)));
  for (int i = 0; i < picture.size().area(); ++i) shares[binOf(picture(i))] += samples(i) != 0 ? each : 0;
  cv::Mat1f result(picture.size());
  std::ranges::transform(picture, result.begin(),
                         [&](const cv::Vec3b& colour) { return shares[binOf(colour)]; });
  return result;
}

/// Whether the background shows through `object` in several places.
bool isOpenwork(const cv::Mat1b& object) {
  std::vector<std::vector<cv::Point>> contours;
  std::vector<cv::Vec4i> hierarchy;
  cv::findContours(object, contours, hierarchy, cv::RETR_CCOMP, cv::CHAIN_APPROX_SIMPLE);
  const double leastArea = leastOpening * cv::countNonZero(object);
  int openings = 0;
  for (size_t i = 0; i < contours.size(); ++i)
    openings += hierarchy[i][3] >= 0 && cv::contourArea(contours[i]) > leastArea ? 1 : 0;
  return openings >= 2;
}

}  // namespace

Reading withGaps(const Reading& reading, const cv::Mat3b& picture) {
  const cv::Mat1b object = reading.cells();
  const cv::Mat1b inner = spread(object, -2.5);
  // On a solid object such cells are its eyes and seams.
  if (cv::countNonZero(inner) < leastGapCells || !isOpenwork(object)) return reading;
  const cv::Mat1b doubted = reading.logits < doubtful * quantile(valuesOf(reading.logits, inner), 0.75);
  const cv::Mat1f own = likelihood(picture, inner & ~doubted);
  const cv::Mat1f other = likelihood(picture, spread(object, surroundings) & ~spread(object, 1.5));
  constexpr double rare = 2e-4;
  return reading.without(inner & doubted & (other > clearOdds * (own + rare)));
}

}  // namespace restage
