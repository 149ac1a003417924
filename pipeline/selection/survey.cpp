#include "pipeline/selection/survey.h"

#include <opencv2/imgproc.hpp>

#include "core/convex.h"
#include "pipeline/selection/interpret.h"

namespace restage {
namespace {

constexpr int fewestClicks = 16, mostClicks = 40;  // for a small area and for the whole frame
constexpr float leastDepthWithin = 1.9F;  // in cells: anything narrower is the blur round a known thing
constexpr int rimClicks = 6;
constexpr int leastCells = 20;
constexpr double largestShare = 0.45;  // of the frame: more is the place itself
constexpr double leastHiding = 0.25;   // the share of a thing's outline at which it hides something
constexpr double wallShare = 0.1, topShare = 0.04;  // of the frame
constexpr double halo = 2.5;                        // in cells

/// The most promising of the `allowed` cells that lie well within the `open` ones.
std::optional<cv::Point> nextClick(const Prominence& prominence, const cv::Mat1b& open,
                                   const cv::Mat1b& allowed) {
  const cv::Mat1f within = depthWithin(open);
  cv::Mat1f clarity;
  cv::sqrt(prominence.promise(), clarity);
  double best = 0;
  cv::Point cell;
  cv::minMaxLoc(within.mul(clarity), nullptr, &best, nullptr, &cell, allowed & (within > leastDepthWithin));
  return best > 0 ? std::optional(cell) : std::nullopt;
}

/// Whether `cells` run along the room like a skirting board or a kerb.
bool isStrip(const cv::Mat1b& cells) {
  const double width = cv::boundingRect(cells).width;
  return width > 0.3 * cells.cols && cv::countNonZero(cells) < width * cells.rows / 10 &&
         cv::countNonZero(cells) < width * width / 6;
}

bool isPlace(const Reading& reading) {
  return reading.size() > largestShare * reading.logits.size().area();
}

bool isThing(const Reading& reading, const Prominence& prominence) {
  const cv::Mat1b cells = reading.cells();
  if (reading.size() < leastCells || isPlace(reading)) return false;
  const Surroundings around = prominence.around(cells);
  // Walls and table tops hide things too, but only at their edges.
  const double share = static_cast<double>(reading.size()) / cells.size().area();
  const bool isWall = share > wallShare && shareIn(cells, prominence.raised()) < 0.5;
  const bool isTop = share > topShare && shareIn(cells, prominence.level()) > 0.6;
  return reading.firmness > 0.6 && shareIn(cells, prominence.floor()) < 0.3 && around.behind > leastHiding &&
         (around.behind > 0.6 || !(isWall || isTop || isStrip(cells)));
}

/// Whether `reading` is surely a compact thing, though it may be too flat to show in the depth.
bool isFlatThing(const Reading& reading, const Prominence& prominence, int largest) {
  if (reading.quality < 0.85 || reading.firmness < 0.88 || reading.size() < leastCells ||
      reading.size() > largest)
    return false;
  const cv::Mat1b cells = reading.cells();
  return shareIn(convexHullOf(cells), cells) > 0.82 && shareIn(cells, prominence.floor()) < 0.3 &&
         shareIn(cells, prominence.promise() > 0) > 0.3;
}

/// The thing at `pixel` without `own`, for when the model has taken the two for one.
std::optional<Reading> thingBeside(const cv::Mat1b& own, const cv::Point2d& pixel, const Sight& whole,
                                   const Prominence& prominence) {
  std::vector<Reading> answers = whole.read({{pixel}});
  std::erase_if(answers, [&](const Reading& answer) {
    return answer.firmness < 0.8 || shareIn(own, answer.cells()) > 0.1 || !isThing(answer, prominence);
  });
  return answers.empty() ? std::nullopt : std::optional(std::ranges::max(answers, {}, &Reading::size));
}

bool isPartOf(const Reading& part, const Reading& other) {
  return part.size() <= other.size() && shareIn(part.cells(), other.cells()) > 0.6;
}

}  // namespace

Survey::Survey(const Sight& whole, std::shared_ptr<const Prominence> prominence)
    : whole_(&whole), prominence_(std::move(prominence)), open_(prominence_->promise() > 0) {}

std::vector<std::shared_ptr<Find>> Survey::within(const cv::Mat1b& area, const cv::Mat1b& own,
                                                  const Job& job) {
  search(spread(area, halo), own, job);
  std::vector<std::shared_ptr<Find>> chosen;
  for (std::shared_ptr<Find> find : finds_) {
    const cv::Mat1b cells = find->reading.cells();
    if (shareIn(cells, own) > 0.7 || prominence_->carries(cells, own)) continue;
    if (shareIn(own, cells) > 0.5) find = restOf(*find, own);
    if (find && cv::hasNonZero(find->reading.cells() & area)) chosen.push_back(find);
  }
  std::ranges::stable_sort(chosen, std::greater(), [](const auto& find) { return find->reading.size(); });
  return chosen;
}

void Survey::search(const cv::Mat1b& area, const cv::Mat1b& own, const Job& job) {
  const auto alike = [&](const Search& earlier) {
    return overlap(earlier.area, area) > 0.9 && shareIn(earlier.spared, ~own) < 0.1;
  };
  if (std::ranges::any_of(searched_, alike)) return;
  const Reading frame{whole_->area(), cv::Mat1f(whole_->grid(), 0.F)};
  const cv::Mat1b allowed = area & ~spread(own, halo);
  const int clicks = fewestClicks + (mostClicks - fewestClicks) * cv::countNonZero(area) / area.size().area();
  std::vector<cv::Mat1b> rejected;
  for (int click = 0; click < clicks; ++click) {
    job.check();
    const std::optional<cv::Point> cell = nextClick(*prominence_, open_, allowed);
    if (!cell) break;
    const cv::Point2d pixel = frame.pixelAt(*cell);
    Reading found = objectAt(*whole_, prominence_.get(), pixel);
    // The things in the boot of a car that fills the frame are still things.
    if (isPlace(found) && prominence_->around(found.cells()).behind > leastHiding)
      found = whole_->read({{pixel}}).back();
    if (cv::hasNonZero(own) && shareIn(own, found.cells()) > 0.5)
      found = thingBeside(own, pixel, *whole_, *prominence_).value_or(found);
    const bool thing = isThing(found, *prominence_);
    if (thing) admit(found);
    // A loose reading of a wall may take in things that stand before it, so it settles them only if it
    // recurs.
    const bool recurs = std::ranges::any_of(
        rejected, [&](const cv::Mat1b& cells) { return overlap(cells, found.cells()) > 0.8; });
    if (thing || recurs || found.firmness > 0.8) open_ &= ~spread(found.cells(), thing ? halo : 1);
    if (!thing) rejected.push_back(found.cells());
    cv::circle(open_, *cell, thing ? cvCeil(halo) : open_.cols / 24, 0, cv::FILLED);
  }
  searchRim(own & area, job);
  searched_.push_back({area, own});
}

void Survey::searchRim(const cv::Mat1b& own, const Job& job) {
  const Reading frame{whole_->area(), cv::Mat1f(whole_->grid(), 0.F)};
  cv::Mat1b rim = spread(own, 3 * halo) & ~spread(own, halo) & ~prominence_->floor();
  for (const auto& find : finds_) rim &= ~spread(find->reading.cells(), 1);
  const int size = cv::countNonZero(own);
  for (int click = 0; click < rimClicks; ++click) {
    job.check();
    const std::optional<cv::Point> cell = nextClick(*prominence_, rim, rim);
    if (!cell) break;
    cv::circle(rim, *cell, cvCeil(2 * halo + std::sqrt(size) / 4), 0, cv::FILLED);
    std::vector<Reading> answers = whole_->read({{frame.pixelAt(*cell)}});
    std::erase_if(answers, [&](const Reading& answer) {
      return shareIn(own, answer.cells()) > 0.1 || !isFlatThing(answer, *prominence_, 3 * size);
    });
    if (answers.empty()) continue;
    const Reading found = std::ranges::max(answers, {}, &Reading::size);
    admit(found);
    rim &= ~spread(found.cells(), 1);
  }
}

void Survey::admit(const Reading& found) {
  const auto holdsIt = [&](const auto& find) {
    return isPartOf(found, find->reading) || overlap(found.cells(), find->reading.cells()) > 0.8;
  };
  if (std::ranges::any_of(finds_, holdsIt)) return;
  std::erase_if(finds_, [&](const auto& find) { return isPartOf(find->reading, found); });
  finds_.push_back(std::make_shared<Find>(found));
}

std::shared_ptr<Find> Survey::restOf(Find& group, const cv::Mat1b& own) {
  const cv::Mat1b rest = spread(spread(group.reading.cells() & ~own, -1.5), 2);
  const Reading reading = group.reading.without(own | ~rest);
  if (reading.size() < leastCells) return nullptr;
  if (!group.rest || overlap(group.rest->reading.cells(), reading.cells()) < 0.9)
    group.rest = std::make_shared<Find>(reading);
  return group.rest;
}

}  // namespace restage
