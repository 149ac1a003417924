#include "document/errands.h"

#include <algorithm>

namespace restage {

void Errands::cancel() {
  for (Lane& lane : lanes_) lane.cancel();
  Q_EMIT progressed();
}

std::optional<Progress> Errands::progress() const {
  const auto busy = std::ranges::find_if(lanes_, &Lane::busy);
  return busy == lanes_.end() ? std::nullopt : busy->progress();
}

Lane& Errands::freeLane() {
  const auto free = std::ranges::find(lanes_, false, &Lane::busy);
  if (free != lanes_.end()) return *free;
  connect(&lanes_.emplace_back(), &Lane::progressed, this, &Errands::progressed);
  return lanes_.back();
}

}  // namespace restage
