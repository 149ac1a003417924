#include "imaging/draft/matching.h"

#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

/// A slide in x and y, in sizes of the target; the logarithm of the scale; the turn, in hundreds of degrees.
using Guess = cv::Vec4d;

cv::Point2d centroidOf(const Mask& mask) {
  const cv::Moments moments = cv::moments(mask.pixels);
  return cv::Point2d(mask.origin) + cv::Point2d(moments.m10, moments.m01) / moments.m00;
}

class Matcher {
 public:
  Matcher(const Figure& figure, const Space& space, const Mask& target)
      : figure_(figure),
        size_(std::max(target.pixels.cols, target.pixels.rows)),
        view_(View::of(grown(target.bounds(), cvCeil(size_ / 2)), 160)) {
    coverageIn(target, view_).convertTo(wanted_, CV_32F, 1.0 / 255);
    scene_ =
        resample(space.depth, {frameOf(space.camera.size), space.depth.size()}, view_, cv::BORDER_CONSTANT);
    scene_.setTo(1e9, spread(coverageIn(*figure.matte(), view_) > 0, 2) & (scene_ > 0));
  }

  Pose poseOf(const Guess& guess) const {
    return {
        .by = cv::Point2d(guess[0], guess[1]) * size_, .scale = std::exp(guess[2]), .turn = 100 * guess[3]};
  }

  /// The slide that takes the figure's middle to `goal`.
  Guess slideTo(const cv::Point2d& goal) const {
    const Vec3 middle = figure_.pointAt(centroidOf(*figure_.matte()));
    Guess guess;
    for (int round = 0; round < 6; ++round) {
      const cv::Point2d off =
          goal - figure_.camera().project(placedInFront(middle, figure_.placed(poseOf(guess))));
      guess += Guess(off.x, off.y) / size_;
    }
    return guess;
  }

  double cost(const Guess& guess) const {
    const Placement placement = figure_.placed(poseOf(guess));
    cv::Mat1f shown;
    cv::extractChannel(figure_.draw(placement, view_).image, shown, 3);
    cv::Mat1f excess = cv::max(shown - wanted_, 0);
    const double all = cv::sum(excess)[0];
    excess.setTo(0, scene_ < 0.97 * placement.to.z());
    const double misfit = cv::sum(cv::max(wanted_ - shown, 0))[0] + 0.8 * cv::sum(excess)[0] + 0.2 * all;
    return misfit / cv::sum(wanted_)[0] + 0.15 * std::abs(guess[2]) + 0.1 * std::abs(guess[3]);
  }

  /// Walks downhill from `guess`, with ever shorter steps.
  std::pair<double, Guess> refined(Guess guess, double longest, double shortest, const Job& job) const {
    double least = cost(guess);
    for (double step = longest; step >= shortest;) {
      const double before = least;
      for (int i = 0; i < 8; ++i) {
        job.report("Matching the target mask");
        Guess trial = guess;
        trial[i / 2] += i % 2 == 0 ? step : -step;
        // It grows about its foot, so its middle stays only if the foot comes down.
        if (i / 2 == 2) trial[1] += (trial[2] - guess[2]) / 3;
        if (const double tried = cost(trial); tried < least - 1e-4)
          std::tie(least, guess) = std::pair{tried, trial};
      }
      if (least == before) step /= 2;
    }
    return {least, guess};
  }

 private:
  const Figure& figure_;
  double size_;
  View view_;
  cv::Mat1f wanted_;
  cv::Mat1f scene_;  ///< The depth of what could hide the figure; 0 outside the frame.
};

}  // namespace

Pose poseToMatch(const Figure& figure, const Space& space, const Mask& target, const Job& job) {
  const Matcher matcher(figure, space, target);
  const Guess slide = matcher.slideTo(centroidOf(target));
  auto best = matcher.refined(slide, 0.16, 0.02, job);
  for (const double turn : {-0.35, 0.35}) {
    const auto turned = matcher.refined(slide + Guess(0, 0, 0, turn), 0.16, 0.02, job);
    if (turned.first < best.first) best = turned;
  }
  return matcher.poseOf(matcher.refined(best.second, 0.02, 0.002, job).second);
}

}  // namespace restage
