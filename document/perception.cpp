#include "document/perception.h"

#include "pipeline/analysis.h"

namespace restage {

Perception::Perception(Photo photo, std::shared_ptr<const Space> standIn, bool analysed, QObject* parent)
    : QObject(parent), photo_(std::move(photo)), space_(std::move(standIn)) {
  if (analysed) measuring_ = Step::done;
}

void Perception::start() {
  for (Step* step : {&selecting_, &measuring_}) {
    if (*step != Step::done) *step = Step::wanted;
  }
  selectorMissing_.clear();
  depthMissing_.clear();
  advance();
}

void Perception::resumeSelector() {
  if (selecting_ != Step::cancelled) return;
  selecting_ = Step::wanted;
  advance();
}

void Perception::cancel() {
  lane_.cancel();
  for (Step* step : {&selecting_, &measuring_}) {
    if (*step == Step::wanted) *step = Step::cancelled;
  }
}

void Perception::advance() {
  if (lane_.busy()) return;
  if (selecting_ == Step::wanted) {
    encode();
  } else if (measuring_ == Step::wanted) {
    measure();
  }
}

void Perception::encode() {
  const auto finish = [this](const std::shared_ptr<const Selector>& selector, const QString& missing) {
    selector_ = selector;
    selectorMissing_ = missing;
    selecting_ = selector ? Step::done : Step::failed;
    advance();
    Q_EMIT changed();
  };
  lane_.start(
      tr("Looking at the photo"),
      [photo = photo_](const Job& job) { return std::make_shared<const Selector>(photo, job); },
      [finish](const auto& selector) { finish(selector, {}); },
      [finish](const QString& cause) { finish(nullptr, cause); });
}

void Perception::measure() {
  const auto finish = [this](const std::shared_ptr<const Space>& space, const QString& missing) {
    if (missing.isEmpty()) space_ = space;
    depthMissing_ = missing;
    measuring_ = missing.isEmpty() ? Step::done : Step::failed;
    advance();
    Q_EMIT changed();
    if (!space_->floor) Q_EMIT foundNoFloor();
  };
  lane_.start(
      tr("Measuring depth"),
      [photo = photo_, selector = selector_](const Job& job) {
        std::string missing;
        auto space = analyse(photo, missing, job);
        // The first click in a space works out what stands out in it.
        if (selector) selector->outline({{space->camera.middle()}}, space.get());
        return std::pair(std::move(space), QString::fromStdString(missing));
      },
      [finish](const auto& result) { finish(result.first, result.second); },
      [finish](const QString& cause) { finish(nullptr, cause); });
}

}  // namespace restage
