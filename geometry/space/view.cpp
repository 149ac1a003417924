#include "geometry/space/view.h"

#include <algorithm>
#include <array>
#include <functional>

#include "geometry/robust.h"
#include "geometry/space/evidence.h"

namespace restage::fitting {
namespace {

constexpr double lowestPitch = -40 * degree, highestPitch = 88 * degree;
/// A camera that looked farther down than this would see a ground.
constexpr double highestWithoutGround = 45 * degree;
constexpr double pitchStep = 3 * degree, rollStep = 2.5 * degree, yawStep = 3 * degree;
constexpr int yawSteps = 30;  // A quarter turn.
constexpr double coarseSlack = 1.5 * degree;
constexpr size_t starts = 20;
constexpr double faceOnBenefit = 5;
/// A second heading is free to fit stray edges, so they count for less.
constexpr float secondHeadingOdds = 0.5;

/// What each kind of real lens must gain over an ideal one, in log likelihood.
constexpr double cropCost = 8, shiftCost = 7, barrelCost = 9;
constexpr double usualCrop = 0.12;  // in diagonals

/// Where a lens's axis may meet the picture.
enum class Axis {
  middle,
  anywhere,
  onHorizon,  ///< Straight above or below the middle, with the camera level.
};

/// A view, and the headings of two families of rectangular things.
struct Guess {
  View view;
  std::array<double, 2> yaws{};
  double score = 0;
};

class Search {
 public:
  /// Given an `axis`, it is one of the searches that are set against each other to find that.
  explicit Search(const ViewClues& clues, std::optional<Axis> axis = {})
      : clues_(clues), axis_(axis), lines_(clues) {}

  /// The best guess for each pitch and lens, best first.
  std::vector<Guess> survey(const Job& job) const {
    std::vector<Guess> guesses;
    for (const double focal :
         clues_.focal ? std::vector{*clues_.focal} : std::vector{0.42, 0.55, 0.7, 0.9, 1.15, 1.5})
      for (int step = 0; lowestPitch + step * pitchStep < steepest_; ++step) {
        job.check();
        const double pitch = lowestPitch + step * pitchStep;
        if (axis_ != Axis::onHorizon) {
          guesses.push_back(bestRoll({pitch, 0, focal}));
        } else if (pitch > 0 && pitch < highestWithoutGround) {
          guesses.push_back(headed({0, 0, focal, {0, -focal * std::tan(pitch)}}));
        }
      }
    std::ranges::stable_sort(guesses, std::greater{}, &Guess::score);
    return guesses;
  }

  Guess headed(const View& view) const {
    const auto [yaw, score] = bestYaw(view, lines_.upright(view, coarseSlack), coarseSlack, yawSteps);
    return {view, {yaw, yaw}, score + scoreWithoutLines(view)};
  }

  Guess refined(Guess guess) const {
    for (const double slack : {coarseSlack / 2, 0.0}) {
      const LineEvidence::Fit known =
          lines_.upright(guess.view, slack).max(lines_.level(guess.view, guess.yaws[0], slack));
      guess.yaws[1] = bestYaw(guess.view, known, slack, 3 * yawSteps).first;
      guess = climbed(guess, slack);
    }
    return guess;
  }

  /// How well the edges alone fit `view`.
  double lineScore(const View& view) const {
    const double slack = coarseSlack / 3;
    return bestYaw(view, lines_.upright(view, slack), slack, 4 * yawSteps).second;
  }

 private:
  double scoreWithoutLines(const View& view) const {
    return layoutScore(clues_.layout, view) + habitScore(view, clues_.layout.ground || !clues_.measured) +
           (clues_.hint ? hintScore(*clues_.hint, view) : 0) -
           (axis_ == Axis::anywhere ? view.centre.dot(view.centre) / squared(usualCrop) / 2 : 0);
  }

  double score(const Guess& guess, double slack) const {
    const View& view = guess.view;
    return scoreWithoutLines(view) + (axis_ ? lines_.uprightScore(view) : 0) +
           lines_.score(lines_.upright(view, slack)
                            .max(lines_.level(view, guess.yaws[0], slack))
                            .max(secondHeadingOdds * lines_.level(view, guess.yaws[1], slack)));
  }

  /// The heading that adds most to `known`, and the score of both together.
  std::pair<double, double> bestYaw(const View& view, const LineEvidence::Fit& known, double slack,
                                    int steps) const {
    std::pair<double, double> best{0, -1};
    for (int step = 0; step < steps; ++step) {
      const double yaw = step * 90 * degree / steps;
      const double score = lines_.score(known.max(lines_.level(view, yaw, slack)));
      if (score > best.second) best = {yaw, score};
    }
    return best;
  }

  Guess bestRoll(View view) const {
    const auto& ground = clues_.layout.ground;
    const double hint = ground ? ground->roll() : 0;
    Guess best{view, {}, -HUGE_VAL};
    for (const double roll : {0.0, hint / 2 - rollStep, hint / 2 + rollStep, hint}) {
      view.roll = roll;
      const Guess guess = headed(view);
      if (guess.score > best.score) best = guess;
    }
    return best;
  }

  Guess climbed(const Guess& start, double slack) const;

  const ViewClues& clues_;
  std::optional<Axis> axis_;
  LineEvidence lines_;
  double steepest_ = clues_.layout.ground || !clues_.measured ? highestPitch : highestWithoutGround;
};

Guess Search::climbed(const Guess& start, double slack) const {
  const auto moved = [&](const Eigen::VectorXd& by) {
    Guess guess{{std::clamp(start.view.pitch + by[0], lowestPitch, steepest_), start.view.roll + by[1],
                 clues_.focal.value_or(start.view.focal * std::exp(by[2])), start.view.centre},
                {start.yaws[0] + by[3], start.yaws[1] + by[4]}};
    View& view = guess.view;
    if (axis_ == Axis::onHorizon)
      view = {0, view.roll, view.focal, view.centre - cv::Point2d(0, by[0] * view.focal)};
    if (axis_ == Axis::anywhere) {
      // The horizon stays, which the clues fix best.
      view.centre += cv::Point2d(by[5], by[6]);
      view.pitch = std::atan(std::tan(view.pitch) + by[6] / view.focal);
    }
    return guess;
  };
  const Eigen::VectorXd steps =
      Eigen::VectorXd{{pitchStep, rollStep, 0.2, yawStep, yawStep, usualCrop / 2, usualCrop / 2}}.head(
          axis_ == Axis::anywhere ? 7 : 5);
  Guess best = moved(minimised([&](const Eigen::VectorXd& by) { return -score(moved(by), slack); },
                               Eigen::VectorXd::Zero(steps.size()), steps));
  best.score = score(best, slack);
  return best;
}

/// Where several peaks fit about equally well, their mean is seldom as far off as any one of them.
ViewFit consensus(const std::vector<Guess>& peaks) {
  const double best = std::ranges::max(peaks, {}, &Guess::score).score;
  Vec3 sum = Vec3::Zero();
  cv::Point2d centre;
  double total = 0;
  for (const Guess& peak : peaks) {
    const double weight = std::exp((peak.score - best) / 1.5);
    sum += weight * peak.view.coordinates();
    centre += weight * peak.view.centre;
    total += weight;
  }
  ViewFit fit{View::at(sum / total), best};
  fit.view.centre = centre / total;
  return fit;
}

ViewFit bestFrom(const Search& search, std::vector<Guess> guesses, size_t most, const Job& job) {
  guesses.resize(std::min(guesses.size(), most));
  cv::parallel_for_({0, static_cast<int>(guesses.size())}, [&](const cv::Range& range) {
    for (int i = range.start; i < range.end && !job.stop.stop_requested(); ++i)
      guesses[i] = search.refined(guesses[i]);
  });
  job.check();
  return consensus(guesses);
}

/// The clues as they would be without a barrel distortion that takes `barrel` times the cube of a place's
/// distance from the middle off it.
ViewClues straightened(ViewClues clues, double barrel) {
  const Camera lens = Camera::centred(clues.frame, std::hypot(clues.frame.width, clues.frame.height));
  for (Segment& segment : clues.segments) {
    for (cv::Point2d* end : {&segment.from, &segment.to})
      *end += (*end - lens.centre) * barrel * lens.ray(*end).head<2>().squaredNorm();
  }
  return clues;
}

}  // namespace

ViewFit fitView(const ViewClues& clues, const Job& job) {
  const Search search(clues);
  return bestFrom(search, search.survey(job), starts, job);
}

View withRealLens(const ViewClues& clues, const ViewFit& fit, const Job& job) {
  constexpr size_t fewStarts = 4;
  const auto near = [&](const Search& search) {
    std::vector<Guess> guesses;
    for (const double zoom : {1.0, 0.8, 1.25, 1.5}) {
      const double focal = clues.focal.value_or(zoom * fit.view.focal);
      guesses.push_back(search.headed(
          {std::atan(std::tan(fit.view.pitch) * fit.view.focal / focal), fit.view.roll, focal}));
    }
    return bestFrom(search, guesses, clues.focal ? 1 : fewStarts, job);
  };
  const double plain = near(Search(clues, Axis::middle)).score;
  ViewFit best{fit.view, plain};
  const auto offer = [&](const ViewFit& other, double cost) {
    if (other.score - cost > best.score) best = {other.view, other.score - cost};
  };
  // Things that lean can look upright. The ground's grain cannot mislead so, and has been read for a centred
  // lens.
  const double doubt = clues.hint ? 2 * cropCost * clues.hint->trust : 0;
  offer(near(Search(clues, Axis::anywhere)), cropCost + doubt);
  const Search level(clues, Axis::onHorizon);
  offer(bestFrom(level, level.survey(job), fewStarts, job), shiftCost + doubt);
  for (const double barrel : {0.2, 0.5}) {
    const ViewClues straight = straightened(clues, barrel);
    offer(near(Search(straight, Axis::middle)), barrelCost);
  }
  return best.view;
}

bool edgesLookFaceOn(const ViewClues& clues, const View& view) {
  const Search search(clues);
  return search.lineScore({90 * degree, 0, 1}) > search.lineScore(view) + faceOnBenefit;
}

}  // namespace restage::fitting
