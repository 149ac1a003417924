#include "pipeline/staging/props.h"

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

#include "pipeline/staging/masks.h"

namespace restage {
namespace {

using MattePtr = std::shared_ptr<const Mask>;
using FigurePtr = std::shared_ptr<const Figure>;

constexpr int previewPlateSide = 420;
constexpr int previewShadowSide = 220;
constexpr int fullShadowSide = 560;

/// The mattes of the edit, each once: first those that have left their place, since the others' plates are
/// made over theirs.
std::vector<MattePtr> mattesOf(const Edit& edit, size_t& departed) {
  std::vector<MattePtr> mattes;
  const auto collect = [&](const auto& wanted) {
    for (const Item& item : edit.items) {
      if (wanted(item) && std::ranges::find(mattes, item.matte) == mattes.end()) mattes.push_back(item.matte);
    }
  };
  collect([](const Item& item) { return !item.copy && !item.atHome(); });
  departed = mattes.size();
  collect([](const Item&) { return true; });
  return mattes;
}

/// A subject, and all that its parts were made from.
struct Made {
  Subject subject;
  Quality shadowQuality = Quality::preview;
  Quality plateQuality = Quality::preview;
  std::vector<std::shared_ptr<const Plate>> under;
  std::vector<FigurePtr> standing;
  Mask extra;
};

}  // namespace

struct Props::State {
  Photo photo;
  std::shared_ptr<const Space> space;
  std::shared_ptr<const Selector> selector;
  std::map<MattePtr, FigurePtr> figures;
  std::map<MattePtr, Made> made;
  std::vector<FigurePtr> neighbours;  ///< All that were ever found.
  std::vector<Item> settled;
  std::vector<MattePtr> backdropOf;
  Surfaces backdrop;

  FigurePtr figureOf(const MattePtr& matte, const Job& job) {
    FigurePtr& figure = figures[matte];
    if (!figure) figure = std::make_shared<Figure>(photo, *space, matte, job);
    return figure;
  }

  cv::Mat1b hiddenBy(const Mask& matte) const {
    return coverageAt(matte, photo.size(), space->depth.size()) > 8;
  }

  std::vector<FigurePtr> findNeighbours(const cv::Rect& area, const Mask& except, const Job& job) {
    std::vector<FigurePtr> found;
    const cv::Rect shown = area & photo.frame();
    if (!selector || !space->measured || shown.empty()) return found;
    job.report("Finding neighbours");
    for (const MattePtr& matte :
         selector->neighbours({shown.tl(), cv::Mat1b(shown.size(), 255)}, except, *space, job)) {
      found.push_back(figureOf(matte, job));
      if (std::ranges::find(neighbours, found.back()) == neighbours.end()) neighbours.push_back(found.back());
    }
    return found;
  }

  void findShadowOf(const MattePtr& matte, Quality quality, const Job& job) {
    Made& entry = made[matte];
    if (entry.subject.shadow && entry.shadowQuality >= quality) return;
    const FigurePtr figure = figureOf(matte, job);
    auto setting =
        std::make_shared<Setting>(surfacesBehind(*space, hiddenBy(*matte), figure->solid().support));
    const bool full = quality == Quality::full;
    if (full)
      setting->others =
          findNeighbours(grown(matte->bounds(), cvRound(std::sqrt(matte->bounds().area()))), *matte, job);
    job.report("Finding the shadow");
    auto shadow = std::make_shared<Shadow>(
        findShadow(photo, *figure, *setting, full ? fullShadowSide : previewShadowSide, job));
    entry = {.subject = {figure, std::move(setting), std::move(shadow), nullptr}, .shadowQuality = quality};
  }

  /// Makes the plate of mattes[index] over those of the `departed` first mattes that come before it.
  void makePlateOf(const std::vector<MattePtr>& mattes, size_t index, size_t departed, const Edit& edit,
                   Quality quality, const Job& job) {
    Made& entry = made.at(mattes[index]);
    const Subject& subject = entry.subject;
    const cv::Rect area = plateArea(*subject.figure, *subject.shadow, {});
    Mask extra = paintedNear(edit.regionStrokes, area, photo.size());
    std::vector<std::shared_ptr<const Plate>> under;
    Setting setting{subject.setting->surfaces, withoutItems(subject.setting->others, mattes)};
    for (size_t other = 0; other < mattes.size(); ++other) {
      const Subject& next = made.at(mattes[other]).subject;
      if (other == index) continue;
      if (other < std::min(index, departed)) {
        if (!(next.plate->pixels.area() & cv::Rect2d(area)).empty()) under.push_back(next.plate);
      } else if (other < departed && touch(*mattes[index], *mattes[other])) {
        // It goes too, so it must not be continued into this hole.
        extra = united(extra, *mattes[other]);
      } else if (!(mattes[other]->bounds() & area).empty() &&
                 sharedPart(*mattes[index], *mattes[other]) < 0.5) {
        setting.others.push_back(next.figure);
      }
    }
    if (subject.plate && entry.plateQuality >= quality && entry.under == under &&
        entry.standing == setting.others && same(entry.extra, extra)) {
      return;
    }
    job.report("Filling the hole");
    const int longest =
        quality == Quality::full ? std::max(photo.size().width, photo.size().height) : previewPlateSide;
    entry.subject.plate = std::make_shared<Plate>(
        makePlate({photo, *subject.figure, setting, *subject.shadow, under, extra, longest}, job));
    entry.plateQuality = quality;
    entry.under = std::move(under);
    entry.standing = std::move(setting.others);
    entry.extra = std::move(extra);
  }

  /// Those of `found` that are not one of the artist's own objects, found a second time.
  static std::vector<FigurePtr> withoutItems(std::vector<FigurePtr> found,
                                             const std::vector<MattePtr>& mattes) {
    std::erase_if(found, [&](const FigurePtr& figure) {
      return std::ranges::any_of(
          mattes, [&](const MattePtr& matte) { return sharedPart(*figure->matte(), *matte) > 0.4; });
    });
    return found;
  }

  void settle(const Edit& edit, const Job& job) {
    std::erase_if(settled,
                  [&](const Item& item) { return std::ranges::find(edit.items, item) == edit.items.end(); });
    if (!selector || !space->measured) return;
    for (const Item& item : edit.items) {
      if (item.atHome() || item.removed || std::ranges::find(settled, item) != settled.end()) continue;
      const Subject& subject = made.at(item.matte).subject;
      const cv::Rect2d reach = reachOf(*subject.shadow, *subject.figure, subject.figure->placed(item.pose));
      findNeighbours(enclosing(reach & cv::Rect2d(photo.frame())), *item.matte, job);
      settled.push_back(item);
    }
  }

  void updateBackdrop(const std::vector<MattePtr>& mattes) {
    if (mattes == backdropOf) return;
    if (mattes.size() == 1) {
      backdrop = made.at(mattes[0]).subject.setting->surfaces;
    } else if (!mattes.empty()) {
      cv::Mat1b hidden = cv::Mat1b::zeros(space->depth.size());
      for (const MattePtr& matte : mattes) hidden |= hiddenBy(*matte);
      backdrop = surfacesBehind(*space, hidden, figures.at(mattes[0])->solid().support);
    }
    backdropOf = mattes;
  }

  void forgetAllBut(const std::vector<MattePtr>& mattes) {
    const auto unused = [&](const auto& entry) {
      return std::ranges::find(mattes, entry.first) == mattes.end();
    };
    std::erase_if(made, unused);
    std::erase_if(figures, [&](const auto& entry) {
      return unused(entry) && std::ranges::find(neighbours, entry.second) == neighbours.end();
    });
  }
};

Props::Props(Photo photo, std::shared_ptr<const Space> space, std::shared_ptr<const Selector> selector)
    : state_(std::make_unique<State>(std::move(photo), std::move(space), std::move(selector))) {}

Props::~Props() = default;

StageParts Props::prepare(const Edit& edit, Quality quality, const Job& job) {
  size_t departed = 0;
  const std::vector<MattePtr> mattes = mattesOf(edit, departed);
  state_->forgetAllBut(mattes);
  for (const MattePtr& matte : mattes) state_->findShadowOf(matte, quality, job);
  for (size_t index = 0; index < mattes.size(); ++index)
    state_->makePlateOf(mattes, index, departed, edit, quality, job);
  if (quality == Quality::full) state_->settle(edit, job);
  state_->updateBackdrop(mattes);

  StageParts parts{state_->photo};
  for (const MattePtr& matte : mattes) parts.subjects.push_back(state_->made.at(matte).subject);
  parts.neighbours = State::withoutItems(state_->neighbours, mattes);
  parts.settled = state_->settled;
  parts.backdrop = state_->backdrop;
  return parts;
}

std::vector<FigurePtr> Props::findNeighbours(const cv::Rect& area, const Mask& except, const Job& job) {
  return state_->findNeighbours(area, except, job);
}

}  // namespace restage
