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

/// A view, and the headings of two families of rectangular things.
struct Guess {
  View view;
  std::array<double, 2> yaws{};
  double score = 0;
};

class Search {
 public:
  explicit Search(const ViewClues& clues) : clues_(clues), lines_(clues) {}

  /// The best guess for each pitch and lens, best first.
  std::vector<Guess> survey(const Job& job) const {
    std::vector<Guess> guesses;
    for (const double focal :
         clues_.focal ? std::vector{*clues_.focal} : std::vector{0.42, 0.55, 0.7, 0.9, 1.15, 1.5})
      for (int step = 0; lowestPitch + step * pitchStep < steepest_; ++step) {
        job.check();
        guesses.push_back(bestRoll({lowestPitch + step * pitchStep, 0, focal}));
      }
    std::ranges::stable_sort(guesses, std::greater{}, &Guess::score);
    return guesses;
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
           (clues_.hint ? hintScore(*clues_.hint, view) : 0);
  }

  double score(const Guess& guess, double slack) const {
    const View& view = guess.view;
    return scoreWithoutLines(view) +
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
      const auto [yaw, score] = bestYaw(view, lines_.upright(view, coarseSlack), coarseSlack, yawSteps);
      const Guess guess{view, {yaw, yaw}, score + scoreWithoutLines(view)};
      if (guess.score > best.score) best = guess;
    }
    return best;
  }

  Guess climbed(const Guess& start, double slack) const;

  const ViewClues& clues_;
  LineEvidence lines_;
  double steepest_ = clues_.layout.ground || !clues_.measured ? highestPitch : highestWithoutGround;
};

Guess Search::climbed(const Guess& start, double slack) const {
  const auto moved = [&](const Eigen::VectorXd& by) {
    return Guess{{std::clamp(start.view.pitch + by[0], lowestPitch, steepest_), start.view.roll + by[1],
                  clues_.focal.value_or(start.view.focal * std::exp(by[2]))},
                 {start.yaws[0] + by[3], start.yaws[1] + by[4]}};
  };
  Guess best = moved(minimised([&](const Eigen::VectorXd& by) { return -score(moved(by), slack); },
                               Eigen::VectorXd::Zero(5),
                               Eigen::VectorXd{{pitchStep, rollStep, 0.2, yawStep, yawStep}}));
  best.score = score(best, slack);
  return best;
}

/// Where several peaks fit about equally well, their mean is seldom as far off as any one of them.
ViewFit consensus(const std::vector<Guess>& peaks) {
  const double best = std::ranges::max(peaks, {}, &Guess::score).score;
  Vec3 sum = Vec3::Zero();
  double total = 0;
  for (const Guess& peak : peaks) {
    const double weight = std::exp((peak.score - best) / 1.5);
    sum += weight * peak.view.coordinates();
    total += weight;
  }
  return {View::at(sum / total), best};
}

}  // namespace

ViewFit fitView(const ViewClues& clues, const Job& job) {
  const Search search(clues);
  const std::vector<Guess> guesses = search.survey(job);
  std::vector<Guess> peaks;
  for (size_t i = 0; i < starts; ++i) {
    job.check();
    peaks.push_back(search.refined(guesses[i]));
  }
  return consensus(peaks);
}

bool edgesLookFaceOn(const ViewClues& clues, const View& view) {
  const Search search(clues);
  return search.lineScore({90 * degree, 0, 1}) > search.lineScore(view) + faceOnBenefit;
}

}  // namespace restage::fitting
