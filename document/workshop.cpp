#include "document/workshop.h"

#include <algorithm>

namespace restage {

Workshop::Workshop(const Photo& photo, std::shared_ptr<const Space> standIn, bool analysed)
    : photo_(photo),
      perception_(photo, std::move(standIn), analysed, this),
      shapes_(photo, perception_, this),
      staging_(photo, perception_, this) {
  connect(&perception_, &Perception::changed, this, &Workshop::schedule);
  connect(&perception_, &Perception::foundNoFloor, this, [this] {
    Q_EMIT told(
        tr("This photo shows no floor, so objects move parallel to the picture. The Floor tool (F) can give "
           "it one."));
  });
  connect(&shapes_, &Shapes::changed, this, &Workshop::schedule);
  connect(&shapes_, &Shapes::failed, this, &Workshop::pause);
  connect(&staging_, &Staging::changed, this, &Workshop::schedule);
  connect(&staging_, &Staging::failed, this, &Workshop::pause);
  connect(&staging_, &Staging::saveFailed, this, &Workshop::abandonExport);
  connect(&staging_, &Staging::saved, this, [this] {
    const Export done = *std::exchange(export_, std::nullopt);
    schedule();
    Q_EMIT exported(done.delivery, done.composition);
  });
  for (const Lane* lane : lanes()) connect(lane, &Lane::progressed, this, &Workshop::progressed);
  perception_.start();
}

void Workshop::retire(std::unique_ptr<Workshop> workshop) {
  if (!workshop) return;
  workshop->disconnect();
  workshop->cancel();
  // Without a thread it receives no more events, and any thread may destroy it.
  workshop->moveToThread(nullptr);
  QThreadPool::globalInstance()->start([retired = workshop.release()] { delete retired; });
}

void Workshop::setComposition(Composition composition) {
  composition_ = std::move(composition);
  paused_ = false;
  if (std::ranges::any_of(composition_.objects,
                          [](const Object& object) { return object.marking->clicked(); })) {
    perception_.resumeSelector();
  }
  schedule();
}

void Workshop::learn(const Arrangement& arrangement) {
  shapes_.learn(arrangement.mattings);
  picture_ = arrangement.picture;
}

Arrangement Workshop::arrangementOf(const QString& name, const Composition& composition) const {
  Arrangement arrangement{name, composition, shapes_.mattingsOf(composition), picture_};
  if (arrangement.currentPicture()) return arrangement;
  arrangement.picture.reset();
  const std::shared_ptr<const Space> within = space(composition.correction);
  Edit edit = shapes_.editOf(composition, *within);
  const auto ready = [&](const Object& object) {
    return object.atHome() || shapes_.of(object).state == Shape::State::matted;
  };
  if (!staging_.fits(edit, within) || !std::ranges::all_of(composition.objects, ready)) return arrangement;
  edit.finishes = composition.finishes();
  arrangement.picture = std::make_shared<KeptPicture>(
      composition.work(),
      [stage = staged()->stage, edit](const Job& job) { return stage.retouches(edit, job); },
      perception_.space());
  return arrangement;
}

void Workshop::setSelection(std::vector<int> ids) {
  composition_.selection = std::move(ids);
  schedule();
}

void Workshop::expectOrbit(bool expected) {
  if (std::exchange(orbitExpected_, expected) != expected) schedule();
}

void Workshop::exportTo(const Delivery& delivery) {
  if (staging_.saving()) staging_.cancel();
  export_ = {delivery, composition_};
  export_->composition.selection.clear();
  setComposition(composition_);
}

void Workshop::cancel() {
  paused_ = paused_ || progress();
  export_.reset();
  perception_.cancel();
  shapes_.cancel();
  staging_.cancel();
  Q_EMIT changed();
}

void Workshop::resume() {
  paused_ = false;
  perception_.start();
  schedule();
}

std::shared_ptr<const Space> Workshop::space(const Correction& correction) const {
  if (correction == Correction()) return perception_.space();
  if (working_.solved == perception_.space() && working_.correction == correction) return working_.space;
  return std::make_shared<const Space>(corrected(*perception_.space(), correction));
}

std::optional<Progress> Workshop::progress() const {
  for (const Lane* lane : lanes()) {
    if (lane->busy()) return lane->progress();
  }
  return std::nullopt;
}

bool Workshop::resting() const {
  return std::ranges::all_of(lanes(), &Lane::resting);
}

std::array<const Lane*, 5> Workshop::lanes() const {
  return {&shapes_.matteLane(), &staging_.lane(), &perception_.lane(), &shapes_.outlineLane(),
          &shapes_.boxLane()};
}

void Workshop::schedule() {
  if (picture_ && picture_->space && picture_->space != perception_.space()) picture_.reset();
  const Correction& correction = (export_ ? export_->composition : composition_).correction;
  working_ = {perception_.space(), correction, space(correction)};
  if (!paused_) {
    advanceShapes();
    advanceExport();
    advanceStage();
  }
  Q_EMIT changed();
}

void Workshop::advanceShapes() {
  std::vector<Object> objects, inUse;
  const auto gather = [&](const Composition& composition) {
    for (const Object& object : composition.objects) {
      objects.push_back(object);
      if (!composition.idle(object)) inUse.push_back(object);
    }
  };
  if (export_) gather(export_->composition);
  gather(composition_);
  shapes_.update(objects, inUse, working_.space);
}

void Workshop::advanceStage() {
  Edit edit = shapes_.editOf(composition_, *working_.space);
  // A stage that was prepared for any move of the camera draws every other.
  const bool rehearsing = orbitExpected_ && edit.camera.still();
  if (rehearsing) edit.camera = {.around = working_.space->camera.middle(), .yaw = 1};
  // A new matte or space would make a full stage obsolete, and needs the cores more.
  const bool settled = !perception_.lane().busy() && !shapes_.matteLane().busy();
  staging_.update(edit, working_.space, settled && !rehearsing);
}

void Workshop::advanceExport() {
  if (!export_ || staging_.saving()) return;
  if (picture_ && export_->delivery.isFlat() && picture_->of == export_->composition.work())
    return staging_.save(*picture_, export_->delivery);
  if (perception_.lane().busy()) return;
  std::map<int, std::string> names;
  Composition wanted = export_->composition;
  for (const Object& object : export_->composition.objects) {
    names[object.id] = object.name.toStdString();
    if (shapes_.of(object).state == Shape::State::matted) continue;
    if (shapes_.canAnswer(object) && !export_->composition.idle(object)) return;
    if (!object.atHome()) {
      abandonExport(tr("%1 was clicked, and the selection model is missing.").arg(object.name));
      return;
    }
    wanted.forget([&](const Object& other) { return other.id == object.id; });
  }
  Edit edit = shapes_.editOf(wanted, *working_.space);
  edit.finishes = wanted.finishes();
  staging_.save(edit, working_.space, names, export_->delivery);
}

void Workshop::abandonExport(const QString& cause) {
  export_.reset();
  schedule();
  Q_EMIT failed(tr("Not exported: %1").arg(cause));
}

void Workshop::pause(const QString& cause) {
  // The same job would fail again at once, so it waits for a change or for Resume.
  paused_ = true;
  shapes_.cancel();
  staging_.cancel();
  if (export_) {
    abandonExport(cause);
  } else {
    Q_EMIT changed();
    Q_EMIT failed(cause);
  }
}

}  // namespace restage
