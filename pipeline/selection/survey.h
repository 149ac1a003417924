#pragma once

#include "pipeline/selection/prominence.h"
#include "pipeline/selection/sight.h"

namespace restage {

/// A thing that a survey has found.
struct Find {
  Reading reading;
  std::shared_ptr<const Mask> matte;  ///< Left to the survey's user.
  std::shared_ptr<Find> rest;         ///< What was last left of it without an object that it had taken in.
};

/// The whole things that stand out from the floor and the walls, found as they are asked for and remembered.
/// Depth proposes the clicks, the most prominent places first, and a search makes a bounded number of them.
class Survey {
 public:
  Survey(const Sight& whole, std::shared_ptr<const Prominence> prominence);

  /// The things that reach into the cells `area`, largest first, apart from the object at the cells `own` and
  /// what it rests on. None is a part of another.
  std::vector<std::shared_ptr<Find>> within(const cv::Mat1b& area, const cv::Mat1b& own, const Job& job);

 private:
  struct Search {
    cv::Mat1b area;
    cv::Mat1b spared;
  };

  void search(const cv::Mat1b& area, const cv::Mat1b& own, const Job& job);
  /// Whatever touches an object matters most to its hole, so it gets clicks of its own.
  void searchRim(const cv::Mat1b& own, const Job& job);
  void admit(const Reading& found);
  static std::shared_ptr<Find> restOf(Find& group, const cv::Mat1b& own);

  const Sight* whole_;
  std::shared_ptr<const Prominence> prominence_;
  cv::Mat1b open_;  ///< The promising cells that no click has explained yet.
  std::vector<Search> searched_;
  std::vector<std::shared_ptr<Find>> finds_;
};

}  // namespace restage
