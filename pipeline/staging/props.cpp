#include "pipeline/staging/props.h"

#include <algorithm>
#include <map>

#include "imaging/draft/borrowing.h"
#include "imaging/draft/cast.h"
#include "imaging/draft/completion.h"
#include "imaging/draft/glass.h"
#include "imaging/insert/asset.h"
#include "imaging/insert/subject.h"
#include "pipeline/staging/masks.h"
#include "pipeline/staging/neighbourhood.h"
#include "pipeline/staging/setting.h"
#include "scene/stroke.h"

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
  Repairs repairs;
};

struct MadeCloning {
  Cloning cloning;
  std::vector<std::shared_ptr<const Plate>> under;
  std::shared_ptr<const Plate> plate;
};

/// Those of `repairs` that bear on a plate of `area`.
Repairs repairsNear(const Repairs& repairs, const cv::Rect& area) {
  return {.shadow = touching(repairs.shadow, area),
          .sources = touching(repairs.sources, grown(area, std::max(area.width, area.height))),
          .barred = touching(repairs.barred, grown(area, 2 * std::max(area.width, area.height))),
          .plate = repairs.plate};
}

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
  std::vector<MadeCloning> clonings;
  std::optional<Surfaces> surfaces;
  std::optional<Defocus> defocus;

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

  void makeFigure(const Item& item, const Job& job) {
    Made& entry = made[item.matte];
    if (entry.box != item.box) entry = {.box = item.box};
    FigurePtr& figure = entry.subject.figure;
    if (!figure && !item.insert) figure = std::make_shared<Figure>(photo, *space, item.matte, job, item.box);
  }

  /// `neighbours`, with the artist's `objects` in place of those that are the same, and without `item`.
  std::vector<FigurePtr> othersThan(const Item& item, const std::vector<Item>& objects,
                                    const std::vector<FigurePtr>& neighbours) const {
    std::vector<FigurePtr> others = apartFrom(objects, neighbours);
    for (const Item& other : objects) {
      if (!other.insert && sharedPart(*item.matte, *other.matte) < 0.5)
        others.push_back(made.at(other.matte).subject.figure);
    }
    return others;
  }

  void makeSubject(const Item& item, const std::vector<Item>& objects, Quality quality, const Job& job) {
    Made& entry = made.at(item.matte);
    if (entry.subject.shadow && entry.shadowQuality >= quality) return;
    if (item.insert) {
      entry = {addedSubject(item, quality, job), item.box, quality};
      return;
    }
    const FigurePtr figure = entry.subject.figure;
    const bool full = quality == Quality::full;
    const auto setting = std::make_shared<Setting>(full ? fullSetting(*figure, *space, neighbourhood, job)
                                                        : roughSetting(*figure, *space));
    const FigurePtr whole =
        full ? completed(photo, *space, figure, othersThan(item, objects, setting->others), item.box, job)
             : nullptr;
    job.report("Finding the shadow");
    const auto shadow = std::make_shared<Shadow>(
        findShadow(photo, *figure, *setting, full ? fullShadowSide : previewShadowSide, job));
    if (whole && !shadow->lighting.lights.empty()) {
      shadow->proxy = closeProxy(*whole);
      shadow->contact = Contact(*whole);
    }
    entry = {{figure, setting, shadow, nullptr, whole}, item.box, quality};
  }

  /// Gives an object that leaves the shade the light of the thing with the hardest shadow.
  void findSun(Subject& subject, const Job& job) {
    double best = subject.shadow->hardness * subject.shadow->clarity;
    for (const auto& example : examplesOfLight(job)) {
      if (example->hardness * example->clarity <= best) continue;
      best = example->hardness * example->clarity;
      subject.sunny = example;
    }
  }

  void makeGlass(const Item& item) {
    Subject& subject = made.at(item.matte).subject;
    if (item.treatment.seeThrough && subject.plate && !subject.glass)
      subject.glass = asGlass(photo, *subject.figure, *subject.plate);
  }

  /// Each is painted over the `plates` and the clonings before it.
  std::vector<std::shared_ptr<const Plate>> makeClonings(const std::vector<Cloning>& wanted,
                                                         std::vector<std::shared_ptr<const Plate>> plates,
                                                         const Job& job) {
    clonings.resize(wanted.size());
    const std::vector<std::shared_ptr<const Plate>> under = plates;
    bool stale = false;
    for (size_t i = 0; i < wanted.size(); ++i) {
      MadeCloning& entry = clonings[i];
      if (!stale && (entry.cloning != wanted[i] || entry.under != under)) {
        std::fill(clonings.begin() + static_cast<ptrdiff_t>(i), clonings.end(), MadeCloning());
        stale = true;
      }
      if (stale) {
        job.report("Cloning");
        if (!surfaces) surfaces = surfacesBehind(*space, cv::Mat1b::zeros(space->depth.size()), space->floor);
        entry = {wanted[i], under,
                 cloned(photo, space->camera, under.empty() ? *surfaces : backdrop, wanted[i], plates)};
      }
      if (entry.plate) plates.push_back(entry.plate);
    }
    return {plates.begin() + std::ssize(under), plates.end()};
  }

  /// Makes the plate of objects[index] over those of the objects before it that have left.
  void makePlateOf(const std::vector<Item>& objects, size_t index, const Edit& edit, Quality quality,
                   const Job& job) {
    const Mask& matte = *objects[index].matte;
    Made& entry = made.at(objects[index].matte);
    const Subject& subject = entry.subject;
    const cv::Rect area = plateArea(*subject.figure, *subject.shadow, {});
    Mask extra = paintedNear(edit.regionStrokes, area, photo.size());
    Repairs repairs = repairsNear(edit.repairs, area);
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
        entry.standing == setting.others && same(entry.extra, extra) && entry.repairs == repairs) {
      return;
    }
    job.report("Filling the hole");
    const int longest =
        quality == Quality::full ? std::max(photo.size().width, photo.size().height) : previewPlateSide;
    entry.subject.plate = std::make_shared<Plate>(
        makePlate({photo, *subject.figure, setting, *subject.shadow, under, extra, longest, repairs}, job));
    entry.subject.glass.reset();
    entry.repairs = std::move(repairs);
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
      Subject& subject = made.at(item.matte).subject;
      if (!subject.sunny && Mover(item, subject).leavesShade()) findSun(subject, job);
      const Mover mover(item, subject);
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
  for (const Item& object : objects) state_->makeFigure(object, job);
  // What no export would show is only made well enough to be dragged.
  for (const Item& object : objects)
    state_->makeSubject(object, objects, object.atHome() ? Quality::preview : quality, job);
  for (size_t i = 0; i < objects.size() && !objects[i].insert; ++i)
    state_->makePlateOf(objects, i, edit, hasLeft(objects[i]) ? quality : Quality::preview, job);
  for (const Item& item : edit.items) state_->makeGlass(item);
  if (quality == Quality::full) state_->settle(edit, job);

  StageParts parts{state_->photo};
  for (const Item& object : objects) parts.subjects.push_back(state_->made.at(object.matte).subject);
  state_->updateBackdrop(parts.subjects);
  parts.neighbours = apartFrom(objects, state_->neighbourhood.known());
  parts.settled = state_->settled;
  parts.backdrop = state_->backdrop;
  parts.clonings = state_->makeClonings(edit.repairs.clonings, Cast(parts, edit).plates, job);
  if (!state_->defocus) state_->defocus = measureDefocus(state_->photo, *state_->space);
  parts.defocus = *state_->defocus;
  return parts;
}

std::vector<FigurePtr> Props::findNeighbours(const cv::Rect& area, const Mask& except, const Job& job) {
  return state_->neighbourhood.find(area, except, job);
}

}  // namespace restage
