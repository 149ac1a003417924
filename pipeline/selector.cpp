#include "pipeline/selector.h"

#include "imaging/matte.h"
#include "pipeline/models/load.h"
#include "pipeline/selection/view.h"

namespace restage {

struct Selector::State {
  State(const Photo& source, const Job& job)
      : photo(source),
        sam(loadNetwork<inference::Sam>("sam", job)),
        whole(sam, photo, photo.frame(), pulseOf(job, "Looking for objects")) {}

  Reading choose(const Prompt& prompt) const {
    std::vector<Reading> readings = whole.read(prompt);
    if (prompt.rect || prompt.inside.size() + prompt.outside.size() > 1) return readings[0];
    readings.erase(readings.begin());
    std::ranges::sort(readings, std::greater(),
                      [](const Reading& r) { return cv::countNonZero(r.logits > 0); });
    return readings[prompt.choice % readings.size()];
  }

  Photo photo;
  inference::Sam sam;
  View whole;
};

Selector::Selector(const Photo& photo, const Job& job) : state_(std::make_unique<State>(photo, job)) {}

Selector::~Selector() = default;

cv::Mat1b Selector::outline(const Prompt& prompt, const Space*) const {
  return resized(state_->choose(prompt).logits, fitted(state_->photo.size(), 1024)) > 0;
}

Mask Selector::matte(const Prompt& prompt, const Space*, const Job& job) const {
  const Mask outline = trimmed({{}, resized(state_->choose(prompt).logits, state_->photo.size()) > 0});
  return solveMatte(state_->photo, outline, 2, job);
}

std::vector<std::shared_ptr<const Mask>> Selector::neighbours(const Mask&, const Mask&, const Space&,
                                                              const Job&) const {
  return {};
}

}  // namespace restage
