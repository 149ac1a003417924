#include "pipeline/selector.h"

#include "geometry/solid.h"
#include "imaging/matte.h"
#include "pipeline/models/load.h"
#include "pipeline/selection/gaps.h"
#include "pipeline/selection/interpret.h"
#include "pipeline/selection/loads.h"
#include "pipeline/selection/shade.h"
#include "pipeline/selection/survey.h"
#include "pipeline/selection/underlay.h"

namespace restage {
namespace {

using MattePtr = std::shared_ptr<const Mask>;

constexpr int outlineSide = 1024;
constexpr double leastZoom = 1.25;       // below which a second look shows no more
constexpr double coarsestNeighbour = 4;  // in pixels: cells above this size are too coarse to hide things by
constexpr double sameLevel = 0.1;        // as a share of the camera's height

/// The part of `frame` in which to look at `bounds` closely: square where it can be. Its corners lie on a
/// coarse grid, so that a small change to a selection keeps it.
cv::Rect closeupOf(const cv::Rect2d& bounds, const cv::Rect& frame) {
  constexpr double margin = 1.2, smallest = 128, stepsPerOctave = 4, placesPerSide = 16;
  const double wanted = std::max(smallest, margin * std::max(bounds.width, bounds.height));
  const double side = std::exp2(std::ceil(std::log2(wanted) * stepsPerOctave) / stepsPerOctave);
  const auto span = [&](double middle, int limit) {
    const int length = std::min(limit, cvRound(side));
    const double start = std::round(middle / side * placesPerSide) * side / placesPerSide - side / 2;
    return std::pair(std::clamp(cvRound(start), 0, limit - length), length);
  };
  const auto [x, width] = span(bounds.x + bounds.width / 2, frame.width);
  const auto [y, height] = span(bounds.y + bounds.height / 2, frame.height);
  return {x, y, width, height};
}

/// `reading` with `load`, and without a crack between them.
Reading joined(Reading reading, const Reading& load) {
  constexpr double inside = 4;
  const cv::Mat1f added = load.over(reading.area, reading.logits.size());
  const double crack = std::max(3.0, 0.3 * std::sqrt(cv::countNonZero(added > 0)));
  reading.logits = cv::Mat(cv::max(reading.logits, added));
  reading.logits.setTo(inside, spread(spread(reading.cells(), crack), -crack - 1) & spread(added > 0, crack));
  return reading;
}

Prompt promptFor(const Reading& thing) {
  return {.inside = {thing.pixelAt(heartOf(thing.cells()))}, .rect = thing.bounds()};
}

}  // namespace

struct Selector::State {
  State(const Photo& source, const Job& job)
      : photo(source),
        sam(loadNetwork<inference::Sam>("sam", job)),
        whole(sam, photo, photo.frame(), pulseOf(job, "Looking for objects")) {}

  std::shared_ptr<const Prominence> prominenceOf(const Space* space) {
    if (!space || !space->measured) return nullptr;
    const std::scoped_lock lock(recentMutex);
    if (recentDepth.data != space->depth.data) {
      recentProminence = std::make_shared<Prominence>(*space, whole.grid());
      recentDepth = space->depth;
    }
    return recentProminence;
  }

  /// A sight of `bounds` from nearer than the whole frame; null if that would show no more.
  std::shared_ptr<const Sight> closeupOn(const cv::Rect2d& bounds, const Job& job) {
    const cv::Rect area = closeupOf(bounds, photo.frame());
    if (area.area() * leastZoom * leastZoom > photo.frame().area()) return nullptr;
    {
      const std::scoped_lock lock(recentMutex);
      if (recentCloseup && recentCloseup->area() == area) return recentCloseup;
    }
    auto sight = std::make_shared<const Sight>(sam, photo, area, pulseOf(job, "Looking closely"));
    const std::scoped_lock lock(recentMutex);
    return recentCloseup = std::move(sight);
  }

  Mask matteOf(const Reading& reading, const Job& job) const {
    const Reading pierced = withGaps(reading, photo.srgb(reading.area, reading.logits.size()));
    return solveMatte(photo, pierced.outline(), std::max(1., 0.8 * reading.cellSize()), job);
  }

  /// Those things of Survey::within that are `wanted`, matted. One closer look serves all that have no matte
  /// yet.
  std::vector<Thing> thingsWithin(const cv::Mat1b& area, const cv::Mat1b& own, const Space& space,
                                  const Job& job, const std::function<bool(const Reading&)>& wanted = {}) {
    if (!space.measured) return {};
    std::unique_lock lock(surveyMutex, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(50))) job.check();
    if (!survey) survey.emplace(whole, prominenceOf(&space));
    std::vector<std::shared_ptr<Find>> finds = survey->within(area, own, job);
    if (wanted) std::erase_if(finds, [&](const auto& find) { return !wanted(find->reading); });

    cv::Rect2d coarse;
    for (const auto& find : finds) {
      if (!find->matte && find->reading.cellSize() > coarsestNeighbour) coarse |= find->reading.bounds();
    }
    const std::shared_ptr<const Sight> close = coarse.empty() ? nullptr : closeupOn(coarse, job);
    std::vector<Thing> things;
    for (const auto& find : finds) {
      const Prompt prompt = promptFor(find->reading);
      if (!find->matte)
        find->matte = std::make_shared<Mask>(
            matteOf(close ? sharpened(*close, find->reading, prompt) : find->reading, job));
      if (!find->matte->empty()) things.push_back({prompt, find->matte});
    }
    return things;
  }

  cv::Mat1b cellsOf(const Mask& mask) const { return coverageAt(mask, photo.size(), whole.grid()); }

  Photo photo;
  inference::Sam sam;
  Sight whole;

  std::mutex recentMutex;
  cv::Mat1f recentDepth;  ///< Held, so that its address cannot come to mean another.
  std::shared_ptr<const Prominence> recentProminence;
  std::shared_ptr<const Sight> recentCloseup;

  std::timed_mutex surveyMutex;
  std::optional<Survey> survey;
};

Selector::Selector(const Photo& photo, const Job& job) : state_(std::make_unique<State>(photo, job)) {}

Selector::~Selector() = default;

cv::Mat1b Selector::outline(const Prompt& prompt, const Space* space) const {
  const cv::Size size = fitted(state_->photo.size(), outlineSide);
  if (prompt.inside.empty() && !prompt.rect) return cv::Mat1b::zeros(size);
  return interpret(state_->whole, state_->prominenceOf(space).get(), prompt)
             .over(state_->photo.frame(), size) > 0;
}

Mask Selector::matte(const Prompt& prompt, const Space* space, const Job& job) const {
  if (prompt.inside.empty() && !prompt.rect) return {};
  job.check();
  const std::shared_ptr<const Prominence> prominence = state_->prominenceOf(space);
  Reading reading = interpret(state_->whole, prominence.get(), prompt);
  // What is too small to show in the whole frame may show from near by.
  const bool seen = reading.size() > 0;
  const bool wholeObject = !prompt.rect && prompt.choice == 0;
  std::vector<Reading> loads;
  if (seen && wholeObject && prominence) loads = loadsOf(state_->whole, *prominence, reading);
  std::erase_if(loads, [&](const Reading& load) {
    return std::ranges::any_of(prompt.outside, [&](const cv::Point2d& pixel) { return load.covers(pixel); });
  });
  cv::Rect2d bounds = seen          ? reading.bounds()
                      : prompt.rect ? *prompt.rect
                                    : cv::Rect2d(prompt.inside[0], cv::Size2d());
  for (const Reading& load : loads) bounds |= load.bounds();

  const auto close = state_->closeupOn(bounds, job);
  if (close) reading = seen ? sharpened(*close, reading, prompt) : interpret(*close, nullptr, prompt);
  const Sight& sight = close ? *close : state_->whole;
  if (wholeObject && prompt.inside.size() + prompt.outside.size() == 1)
    reading = withoutShadow(reading, sight.read(prompt), state_->photo.srgb(sight.area(), sight.grid()));
  for (const Reading& load : loads)
    reading = joined(reading, close ? sharpened(*close, load, promptFor(load)) : load);
  return state_->matteOf(reading, job);
}

std::vector<MattePtr> Selector::neighbours(const Mask& area, const Mask& except, const Space& space,
                                           const Job& job) const {
  std::vector<MattePtr> mattes;
  for (const Thing& thing :
       state_->thingsWithin(spread(state_->cellsOf(area), 1), state_->cellsOf(except) > 127, space, job))
    mattes.push_back(thing.matte);
  return mattes;
}

cv::Mat1b Selector::underlay(const Mask& object, const Space& space) const {
  const auto prominence = state_->prominenceOf(&space);
  return prominence ? underlayOf(state_->whole, *prominence, state_->cellsOf(object) > 127)
                    : cv::Mat1b(state_->whole.grid(), 0);
}

std::vector<Thing> Selector::things(const Space& space, const std::optional<Plane>& support,
                                    const Job& job) const {
  const auto stands = [&](const Reading& thing) {
    job.check();
    const Solid solid = fitSolid(space, thing.outline());
    return solid.support &&
           (!support || std::abs(support->heightOf(solid.box.foot())) < sameLevel * support->distance);
  };
  const cv::Size grid = state_->whole.grid();
  return state_->thingsWithin(cv::Mat1b(grid, 255), cv::Mat1b(grid, 0), space, job, stands);
}

}  // namespace restage
