#include "imaging/stage.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "imaging/draft/painter.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish.h"
#include "imaging/orbit/orbit.h"
#include "scene/stroke.h"
#include "scene/viewpoint.h"

namespace restage {
namespace {

/// Gives the original back wherever the artist has erased the region.
void honourStrokes(const Photo& photo, const std::vector<Stroke>& strokes, const cv::Rect& area,
                   Frame& frame) {
  const auto erasesHere = [&](const Stroke& stroke) {
    return stroke.erases && !(boundsOf(stroke) & area).empty();
  };
  if (std::ranges::none_of(strokes, erasesHere)) return;
  cv::Mat1b allowed(frame.image.size(), 255);
  for (const Stroke& stroke : strokes) paint(allowed, area, stroke);
  const LinearImage original = photo.linear(area, frame.image.size());
  forEachSample(allowed.size(), [&](int y, int x) {
    if (allowed(y, x) == 255) return;
    frame.image(y, x) = original(y, x) + (frame.image(y, x) - original(y, x)) * (allowed(y, x) / 255.0);
    if (allowed(y, x) == 0) frame.region(y, x) = 0;
  });
}

Frame drawInPlace(const StageParts& parts, const Edit& edit, const View& view, Peel peel) {
  const Cast cast(parts, edit);
  Frame frame{parts.photo.linear(view.area, view.size), cv::Mat1b::zeros(view.size),
              cv::Mat1b::zeros(view.size), cv::Mat1b::zeros(view.size)};
  for (const auto& plate : cast.plates) plate->draw(view, frame.image, frame.region);
  for (const Mover& mover : cast.movers | std::views::take(peel.shadows ? std::ssize(cast.movers) : 0))
    paintShadow(parts, cast, mover, view, frame);
  for (const Mover& mover : std::span(cast.movers).first(std::min(peel.figures, cast.movers.size())))
    paintFigure(parts, cast, mover, view, frame);
  return frame;
}

/// No engine may change an item that keeps its colour.
const Figure* lockedFigureOf(const Item& item, const Subject& subject) {
  if (!item.treatment.keepsColour) return nullptr;
  return item.atHome() ? subject.figure.get() : &subject.figureFor(item);
}

/// A matte is made again when a deleted object comes back.
bool alike(Item item, const Item& other) {
  item.treatment.keepsColour = other.treatment.keepsColour;
  if (item.matte != other.matte && same(*item.matte, *other.matte)) item.matte = other.matte;
  return item == other;
}

/// Adds `area`, joining it with every window that it overlaps.
void addWindow(std::vector<cv::Rect>& windows, cv::Rect area) {
  if (area.empty()) return;
  const auto overlaps = [&](const cv::Rect& window) { return !(window & area).empty(); };
  for (auto met = std::ranges::find_if(windows, overlaps); met != windows.end();
       met = std::ranges::find_if(windows, overlaps)) {
    area |= *met;
    windows.erase(met);
  }
  windows.push_back(area);
}

/// The sample of `figure` that lands closest to `pixel`, as placed.
Vec3 closestSample(const Figure& figure, const Placement& placement, const cv::Point2d& pixel) {
  return placement.apply(std::ranges::min(figure.samples(), {}, [&](const Vec3& sample) {
    return cv::norm(figure.camera().project(placement.apply(sample)) - pixel);
  }));
}

}  // namespace

Edit emptied(Edit edit) {
  std::erase_if(edit.items, [](const Item& item) { return item.copy; });
  for (Item& item : edit.items) item.removed = !item.atHome();
  return edit;
}

void requireRoomForOrbit(const Photo& photo) {
  requireMemory(photo.size().area() * int64_t{sizeof(cv::Vec4f) + 1}, "An orbit of this photo");
}

bool Stage::orbits() const {
  return parts_->scenery != nullptr;
}

Eigen::Isometry3d Stage::viewFromPhoto(const CameraMove& move) const {
  return follows(move) ? orbit::viewpointOf(*parts_->scenery, move) : Eigen::Isometry3d::Identity();
}

Frame Stage::draw(const Edit& edit, const cv::Rect& area, const cv::Size& size, Peel peel) const {
  const View view{area, size};
  Frame frame =
      follows(edit.camera) ? orbit::draw(*parts_, edit, view) : drawInPlace(*parts_, edit, view, peel);
  if (const Finishes finishes = finishesOf(edit); !finishes.empty()) {
    const Edit draft{
        edit.items, edit.regionStrokes, follows(edit.camera) ? edit.camera : CameraMove(), {}, edit.repairs};
    const cv::Mat1f locked = coverOfChosen(*parts_, edit, viewFromPhoto(edit.camera), view, lockedFigureOf);
    const LinearImage drafted = locked.empty() ? LinearImage() : frame.image.clone();
    for (const auto& finish : finishes) {
      if (finish->groundLight.empty() ? peel.painted : peel.shadows) finish->apply(*this, draft, view, frame);
    }
    forEachSample(locked.size(), [&](int y, int x) {
      frame.image(y, x) += (drafted(y, x) - frame.image(y, x)) * locked(y, x);
    });
  }
  if (!follows(edit.camera)) honourStrokes(parts_->photo, edit.regionStrokes, area, frame);
  return frame;
}

Frame Stage::drawEvenly(const Edit& edit, const cv::Rect& area, const cv::Size& size) const {
  const Frame fine =
      draw(edit, area, {std::min(2 * size.width, area.width), std::min(2 * size.height, area.height)});
  const auto shrunk = [&](const cv::Mat& part) { return part.empty() ? part : resized(part, size); };
  return {shrunk(fine.image), shrunk(fine.region), shrunk(fine.invented), shrunk(fine.cover)};
}

std::vector<Item> Stage::itemsIn(const Edit& edit, const cv::Rect2d& area) const {
  std::vector<Item> items;
  for (const Item& item : edit.items) {
    const Subject* subject = parts_->find(item);
    if (item.atHome() || subject == nullptr) continue;
    const Figure& figure = subject->figureFor(item);
    const bool left = !item.copy && !(cv::Rect2d(item.matte->bounds()) & area).empty();
    if (left || (!item.removed && !(figure.bounds(figure.placed(item.pose)) & area).empty()))
      items.push_back(item);
  }
  return items;
}

double Stage::inventedShare(const Edit& edit) const {
  constexpr int side = 128;
  const auto countOf = [](const cv::Mat1b& mask) { return mask.empty() ? 0.0 : cv::countNonZero(mask); };
  if (follows(edit.camera)) {
    const View whole = View::of(parts_->photo.frame(), side);
    return countOf(orbit::draw(*parts_, edit, whole).invented) / whole.size.area();
  }
  double invented = 0, shown = 1e-9;
  for (const Cast cast(*parts_, edit); const Mover& mover : cast.movers) {
    const cv::Rect bounds = enclosing(mover.figure().bounds(mover.placement)) & parts_->photo.frame();
    if (bounds.empty() || !mover.item->pose.reshapes()) continue;
    const View view = View::of(bounds, side);
    const Layer layer = mover.figure().draw(mover.placement, view);
    cv::Mat1f cover;
    cv::extractChannel(layer.image, cover, 3);
    const double sampleArea = view.area.area() / view.size.area();
    shown += countOf(cover > 0.5) * sampleArea;
    if (!layer.invented.empty()) invented += countOf(layer.invented & (cover > 0.5)) * sampleArea;
  }
  return invented / shown;
}

Finishes Stage::finishesOf(const Edit& edit) const {
  Finishes counting = edit.finishes;
  std::erase_if(counting, [&](const auto& finish) {
    const bool sameView = follows(edit.camera) ? finish->camera == edit.camera : finish->camera.still();
    return !sameView || !std::ranges::equal(finish->items, itemsIn(edit, finish->view.area), alike);
  });
  return counting;
}

std::vector<cv::Rect> Stage::windows(const Edit& edit) const {
  if (follows(edit.camera)) return {parts_->photo.frame()};
  const Cast cast(*parts_, edit);
  const cv::Rect2d frame = parts_->photo.frame();
  std::vector<cv::Rect> windows;
  for (const auto& plate : cast.plates) addWindow(windows, enclosing(plate->pixels.area() & frame));
  for (const Mover& mover : cast.movers) {
    addWindow(windows, enclosing(mover.reach() & frame));
  }
  for (const auto& finish : finishesOf(edit)) addWindow(windows, finish->view.area);
  return windows;
}

std::vector<Retouch> Stage::retouches(const Edit& edit, const Job& job, Peel peel,
                                      const cv::Rect& area) const {
  // Tiles bound both the memory and the time between two looks at Cancel.
  const int side = follows(edit.camera) ? 512 : 1024;
  if (follows(edit.camera) && area.empty()) requireRoomForOrbit(parts_->photo);
  const bool generated = !finishesOf(edit).empty();
  std::vector<Retouch> retouches;
  for (const cv::Rect& window : windows(edit)) {
    for (const cv::Rect& tile : tilesOf(window, side)) {
      if (!area.empty() && (tile & area).empty()) continue;
      job.report("Rendering", static_cast<double>(tile.y - window.y) / window.height);
      const Frame frame = draw(edit, tile, tile.size(), peel);
      const cv::Rect part = (area.empty() ? tile : tile & area) - tile.tl();
      if (cv::hasNonZero(frame.region(part)))
        retouches.push_back({{tile.tl() + part.tl(), frame.image(part)}, frame.region(part), generated});
    }
  }
  return retouches;
}

std::vector<std::vector<cv::Point2d>> Stage::outline(const Item& item, const CameraMove& camera) const {
  const Subject* subject = parts_->find(item);
  if (subject == nullptr) return {};
  const Figure& figure = subject->figureFor(item);
  return figure.outline(figure.placed(item.pose).seenFrom(viewFromPhoto(camera)));
}

const Solid* Stage::wholeSolid(const Item& item) const {
  const Subject* subject = parts_->find(item);
  return subject != nullptr && subject->whole ? &subject->figureFor(item).solid() : nullptr;
}

cv::Point2d Stage::foot(const Item& item, const CameraMove& camera) const {
  if (const Subject* subject = parts_->find(item))
    return subject->figure->camera().project(viewFromPhoto(camera) *
                                             subject->figureFor(item).placed(item.pose).to);
  const cv::Rect bounds = item.matte->bounds();
  return cv::Point2d(bounds.x + bounds.width / 2.0, bounds.br().y) + item.pose.by;
}

std::optional<int> Stage::pick(const Edit& edit, const cv::Point2d& pixel) const {
  if (follows(edit.camera)) return orbit::pick(*parts_, edit, pixel);
  const Cast cast(*parts_, edit);
  for (const Mover& mover : cast.movers | std::views::reverse) {
    if (mover.figure().draw(mover.placement, {{pixel.x, pixel.y, 1, 1}, {1, 1}}).image(0, 0)[3] <
        (mover.item->treatment.seeThrough ? 0.04F : 0.5F))
      continue;
    const auto inFront = [&](const Bystander& other) {
      return other.figure->covers(pixel) && hides(other, mover);
    };
    if (std::ranges::none_of(cast.bystanders, inFront)) return mover.item->id;
  }
  for (const Item& item : edit.items | std::views::reverse) {
    if (item.atHome() && item.matte->cut({cv::Point(pixel), cv::Size(1, 1)})(0, 0) > 127) return item.id;
  }
  return std::nullopt;
}

Pose Stage::dragged(const Item& item, const cv::Point2d& from, const cv::Point2d& to,
                    const CameraMove& camera) const {
  const Subject* subject = parts_->find(item);
  if (subject == nullptr) {
    Pose pose = item.pose;
    pose.by += to - from;
    return pose;
  }
  const Figure& figure = subject->figureFor(item);
  const Eigen::Isometry3d view = viewFromPhoto(camera);
  const Vec3 grabbed =
      figure.camera().ray(from) * closestSample(figure, figure.placed(item.pose).seenFrom(view), from).z();
  if (follows(camera))
    return pulledInView(figure.camera(), figure.solid(), item.pose, view, grabbed, to - from);
  return pulled(figure.camera(), figure.solid(), item.pose, grabbed, to - from);
}

}  // namespace restage
