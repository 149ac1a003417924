#include "document/shapes.h"

#include <algorithm>
#include <ranges>

namespace restage {
namespace {

/// How many unused shapes are kept for undo. A matte can take megabytes, and older ones are computed again.
constexpr size_t spareShapes = 12;

}  // namespace

Shapes::Shapes(Photo photo, const Perception& perception, QObject* parent)
    : QObject(parent), photo_(std::move(photo)), perception_(perception) {}

void Shapes::update(const std::vector<Object>& objects, const std::vector<Object>& inUse,
                    const std::shared_ptr<const Space>& space) {
  for (const Object& object : objects) touch(object);
  while (entries_.size() > objects.size() + spareShapes) entries_.pop_back();
  if (const auto& selector = perception_.selector();
      selector && objects.empty() && !std::exchange(rehearsed_, true)) {
    // A thread's first run of the network takes twice as long as any other.
    outlining_.lane.start(
        {}, [selector](const Job&) { return selector->outline({.inside = {cv::Point2d()}}, nullptr); },
        [this](const cv::Mat1b&) { Q_EMIT changed(); },
        [this](const QString& cause) { Q_EMIT failed(cause); });
    outlining_.marking = nullptr;
    return;
  }
  advance(outlining_, objects, Shape::State::waiting,
          [](const ShapeRequest& request, const Job&) { return outlined(request); });
  advance(matting_, inUse, Shape::State::outlined, matted);
  fitNext(objects, space);
}

void Shapes::cancel() {
  outlining_.lane.cancel();
  matting_.lane.cancel();
  fitting_.cancel();
}

const Shape& Shapes::of(const Object& object) const {
  static const Shape unknown;
  const auto found = std::ranges::find(entries_, object.marking, &Entry::marking);
  return found == entries_.end() ? unknown : found->shape;
}

std::optional<PinnedBox> Shapes::fittedBox(const Object& object) const {
  const auto found = std::ranges::find(entries_, object.marking, &Entry::marking);
  return found == entries_.end() || found->shape.blank() ? std::nullopt : found->box;
}

Mattings Shapes::mattingsOf(const Composition& composition) const {
  Mattings mattings;
  for (const Object& object : composition.objects) {
    if (const Shape& shape = of(object); shape.state == Shape::State::matted) {
      mattings[object.marking] = {shape.answer, shape.matte};
    } else if (known_.contains(object.marking)) {
      mattings[object.marking] = known_.at(object.marking);
    }
  }
  return mattings;
}

Edit Shapes::editOf(const Composition& composition, const Space& space) const {
  Edit edit{{}, composition.regionStrokes, composition.camera, {}, composition.repairs};
  for (const Object& object : composition.objects) {
    if (const auto& matte = of(object).matte) edit.items.push_back(object.item(matte, space));
  }
  return edit;
}

void Shapes::touch(const Object& object) {
  if (const auto known = std::ranges::find(entries_, object.marking, &Entry::marking);
      known != entries_.end()) {
    if (!object.copy) known->owner = object.id;
    entries_.splice(entries_.begin(), entries_, known);
    return;
  }
  Shape shape;
  std::optional<PinnedBox> box;
  if (const auto last = std::ranges::find(entries_, object.id, &Entry::owner); last != entries_.end()) {
    shape = last->shape;
    box = last->box;
    if (last->marking->prompt != object.marking->prompt) {
      shape.answer.reset();
      shape.space.reset();
    }
    shape.state = shape.answer ? Shape::State::outlined : Shape::State::waiting;
  }
  entries_.push_front({object.marking, object.id, std::move(shape), box});
}

void Shapes::advance(Worker& worker, const std::vector<Object>& objects, Shape::State from, Work work) {
  if (worker.lane.busy() && std::ranges::contains(objects, worker.marking, &Object::marking)) return;
  worker.lane.cancel();
  const auto newestFirst = objects | std::views::reverse;
  const auto next = std::ranges::find_if(
      newestFirst, [&](const Object& object) { return of(object).state == from && canAnswer(object); });
  if (next == newestFirst.end()) return;

  worker.marking = next->marking;
  ShapeRequest request{photo_, perception_.selector(), next->marking, of(*next)};
  if (from == Shape::State::waiting && perception_.space()->measured)
    request.shape.space = perception_.space();
  const auto known = known_.contains(next->marking) ? std::optional(known_.at(next->marking)) : std::nullopt;
  worker.lane.start(
      tr("Refining the edges"),
      [work, request, known](const Job& job) {
        return known ? restored(request.photo, *request.marking, *known) : work(request, job);
      },
      [this, marking = next->marking](const Shape& shape) {
        std::ranges::find(entries_, marking, &Entry::marking)->shape = shape;
        Q_EMIT changed();
      },
      [this](const QString& cause) { Q_EMIT failed(cause); });
}

void Shapes::fitNext(const std::vector<Object>& objects, const std::shared_ptr<const Space>& space) {
  if (fitting_.busy()) return;
  for (const Object& object : objects | std::views::reverse) {
    const Entry& entry = *std::ranges::find(entries_, object.marking, &Entry::marking);
    const std::shared_ptr<const Mask> mask = entry.shape.matte ? entry.shape.matte : entry.shape.quick;
    if (!mask || object.box || (entry.boxedMask == mask && entry.boxedIn == space)) continue;
    const auto keep = [this, marking = object.marking, mask, space](const std::optional<PinnedBox>& box) {
      if (const auto found = std::ranges::find(entries_, marking, &Entry::marking); found != entries_.end()) {
        found->box = box;
        found->boxedMask = mask;
        found->boxedIn = space;
      }
      Q_EMIT changed();
    };
    fitting_.start(
        tr("Fitting the box"),
        [marking = object.marking, shape = entry.shape, space](const Job&) {
          return boxOf(*marking, shape, *space);
        },
        keep, [this](const QString& cause) { Q_EMIT failed(cause); });
    return;
  }
}

}  // namespace restage
