#include "pipeline/staging/props.h"

#include <algorithm>
#include <map>

#include "imaging/draft/cast.h"
#include "imaging/insert/asset.h"
#include "imaging/insert/subject.h"
#include "pipeline/staging/masks.h"
#include "pipeline/staging/neighbourhood.h"
#include "pipeline/staging/setting.h"

namespace restage {
namespace {

constexpr int previewPlateSide = 420;
constexpr int previewShadowSide = 220;
constexpr int fullShadowSide = 560;

bool hasLeft(const Item& item) {
  return !item.copy && !item.atHome();
}

/// One item for each matte: first those that have left their place, since the others' plates are made over
/// theirs, and last those that were added, which take their light from the others.
std::vector<Item> objectsOf(const Edit& edit) {
  std::vector<Item> items = edit.items;
  std::ranges::stable_sort(items, {}, [](const Item& item) {
    return std::tuple{item.insert != nullptr, !hasLeft(item), item.atHome()};
  });
  std::vector<Item> objects;
  for (const Item& item : items) {
    if (std::ranges::find(objects, item.matte, &Item::matte) == objects.end()) objects.push_back(item);
  }
  return objects;
}

/// A subject, and all that its parts were made from.
struct Made {
  Subject subject;
  std::optional<Box> box;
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
  Neighbourhood neighbourhood;
  std::map<MattePtr, Made> made;
  std::optional<std::vector<std::shared_ptr<const Shadow>>> examples;
  std::vector<Item> settled;
  std::optional<std::vector<FigurePtr>> backdropOf;
  Surfaces backdrop;

  /// The shadows of the few largest things that stand whole in the picture.
  const std::vector<std::shared_ptr<const Shadow>>& examplesOfLight(const Job& job) {
    if (examples) return *examples;
    const std::vector<FigurePtr> all = neighbourhood.find(photo.frame(), {}, job);
    std::vector<FigurePtr> whole = all;
    std::erase_if(whole, [&](const FigurePtr& figure) {
      const cv::Rect around = grown(figure->matte()->bounds(), 2);
      return !figure->solid().support || (around & photo.frame()) != around;
    });
    std::ranges::sort(whole, std::greater(),
                      [](const FigurePtr& figure) { return figure->matte()->bounds().area(); });
    whole.resize(std::min<size_t>(whole.size(), 3));
    std::vector<std::shared_ptr<const Shadow>> shadows;
    for (const FigurePtr& figure : whole) {
      job.report("Finding the light");
      Setting setting = roughSetting(*figure, *space);
      std::ranges::remove_copy(all, std::back_inserter(setting.others), figure);
      shadows.push_back(
          std::make_shared<Shadow>(findShadow(photo, *figure, setting, previewShadowSide, job)));
    }
    return examples.emplace(std::move(shadows));
  }

  Subject addedSubject(const Item& item, Quality quality, const Job& job) {
    std::vector<std::shared_ptr<const Shadow>> shadows;
    if (quality == Quality::full || examples) shadows = examplesOfLight(job);
    for (const auto& [matte, entry] : made) {
      if (entry.subject.setting) shadows.push_back(entry.subject.shadow);
    }
    return insertedSubject(photo, *space, item, shadows);
  }

  void makeSubject(const Item& item, Quality quality, const Job& job) {
    Made& entry = made[item.matte];
    if (entry.box != item.box) entry = {.box = item.box};
    if (entry.subject.shadow && entry.shadowQuality >= quality) return;
    if (item.insert) {
      entry = {addedSubject(item, quality, job), item.box, quality};
      return;
    }
    FigurePtr& figure = entry.subject.figure;
    if (!figure) figure = std::make_shared<Figure>(photo, *space, item.matte, job, item.box);
    const bool full = quality == Quality::full;
    const auto setting = std::make_shared<Setting>(full ? fullSetting(*figure, *space, neighbourhood, job)
                                                        : roughSetting(*figure, *space));
    job.report("Finding the shadow");
    const auto shadow = std::make_shared<Shadow>(
        findShadow(photo, *figure, *setting, full ? fullShadowSide : previewShadowSide, job));
    entry = {{figure, setting, shadow, nullptr}, item.box, quality};
  }

  /// Makes the plate of objects[index] over those of the objects before it that have left.
  void makePlateOf(const std::vector<Item>& objects, size_t index, const Edit& edit, Quality quality,
                   const Job& job) {
    const Mask& matte = *objects[index].matte;
    Made& entry = made.at(objects[index].matte);
    const Subject& subject = entry.subject;
    const cv::Rect area = plateArea(*subject.figure, *subject.shadow, {});
    Mask extra = paintedNear(edit.regionStrokes, area, photo.size());
    std::vector<std::shared_ptr<const Plate>> under;
    Setting setting{subject.setting->surfaces, apartFrom(objects, subject.setting->others)};
    for (size_t i = 0; i < objects.size(); ++i) {
      const Item& other = objects[i];
      const Subject& next = made.at(other.matte).subject;
      if (i == index || other.insert) continue;
      if (hasLeft(other) && i < index) {
        if (!(next.plate->pixels.area() & cv::Rect2d(area)).empty()) under.push_back(next.plate);
      } else if (hasLeft(other) && touch(matte, *other.matte)) {
        // It goes too, so it must not be continued into this hole.
        extra = united(extra, *other.matte);
      } else if (!(other.matte->bounds() & area).empty() && sharedPart(matte, *other.matte) < 0.5) {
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

  /// Finds the neighbours of each item at its pose.
  void settle(const Edit& edit, const Job& job) {
    std::erase_if(settled,
                  [&](const Item& item) { return std::ranges::find(edit.items, item) == edit.items.end(); });
    if (!neighbourhood.sighted()) return;
    for (const Item& item : edit.items) {
      if (item.atHome() || item.removed || std::ranges::find(settled, item) != settled.end()) continue;
      const Subject& subject = made.at(item.matte).subject;
      const Mover mover{&item, &subject, subject.figure->placed(item.pose)};
      neighbourhood.find(enclosing(mover.reach() & cv::Rect2d(photo.frame())),
                         item.insert && !item.insert->pasted ? Mask() : *item.matte, job);
      settled.push_back(item);
    }
  }

  void updateBackdrop(const std::vector<Subject>& subjects) {
    std::vector<FigurePtr> figures;
    for (const Subject& subject : subjects) {
      if (subject.setting) figures.push_back(subject.figure);
    }
    if (subjects.empty() || figures == backdropOf) return;
    if (figures.size() == 1) {
      backdrop = subjects[0].setting->surfaces;
    } else {
      cv::Mat1b hidden = cv::Mat1b::zeros(space->depth.size());
      for (const FigurePtr& figure : figures) hidden |= hiddenBy(*figure, *space);
      backdrop = surfacesBehind(*space, hidden, subjects[0].figure->solid().support);
    }
    backdropOf = figures;
  }
};

Props::Props(const Photo& photo, const std::shared_ptr<const Space>& space,
             std::shared_ptr<const Selector> selector)
    : state_(std::make_unique<State>(photo, space, Neighbourhood(photo, space, std::move(selector)))) {}

Props::~Props() = default;

StageParts Props::prepare(const Edit& edit, Quality quality, const Job& job) {
  const std::vector<Item> objects = objectsOf(edit);
  std::erase_if(state_->made, [&](const auto& entry) {
    return std::ranges::find(objects, entry.first, &Item::matte) == objects.end();
  });
  // What no export would show is only made well enough to be dragged.
  for (const Item& object : objects)
    state_->makeSubject(object, object.atHome() ? Quality::preview : quality, job);
  for (size_t i = 0; i < objects.size() && !objects[i].insert; ++i)
    state_->makePlateOf(objects, i, edit, hasLeft(objects[i]) ? quality : Quality::preview, job);
  if (quality == Quality::full) state_->settle(edit, job);

  StageParts parts{state_->photo};
  for (const Item& object : objects) parts.subjects.push_back(state_->made.at(object.matte).subject);
  state_->updateBackdrop(parts.subjects);
  parts.neighbours = apartFrom(objects, state_->neighbourhood.known());
  parts.settled = state_->settled;
  parts.backdrop = state_->backdrop;
  return parts;
}

std::vector<FigurePtr> Props::findNeighbours(const cv::Rect& area, const Mask& except, const Job& job) {
  return state_->neighbourhood.find(area, except, job);
}

}  // namespace restage
