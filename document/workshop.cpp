#include "document/workshop.h"

#include <algorithm>

namespace restage {

Workshop::Workshop(const Photo& photo, std::shared_ptr<const Space> standIn)
    : photo_(photo),
      perception_(photo, std::move(standIn), this),
      shapes_(photo, perception_, this),
      staging_(photo, perception_, this) {
  connect(&perception_, &Perception::changed, this, &Workshop::schedule);
  connect(&shapes_, &Shapes::changed, this, &Workshop::schedule);
  connect(&shapes_, &Shapes::failed, this, &Workshop::pause);
  connect(&staging_, &Staging::changed, this, &Workshop::schedule);
  connect(&staging_, &Staging::failed, this, &Workshop::pause);
  connect(&staging_, &Staging::saveFailed, this, &Workshop::abandonExport);
  connect(&staging_, &Staging::saved, this, [this] {
    const Export done = *std::exchange(export_, std::nullopt);
    schedule();
    Q_EMIT exported(done.path, done.composition);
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

void Workshop::exportTo(const std::filesystem::path& path) {
  if (staging_.saving()) staging_.cancel();
  export_ = {path, composition_};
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

std::optional<Progress> Workshop::progress() const {
  for (const Lane* lane : lanes()) {
    if (lane->busy()) return lane->progress();
  }
  return std::nullopt;
}

bool Workshop::resting() const {
  return std::ranges::all_of(lanes(), &Lane::resting);
}

std::array<const Lane*, 4> Workshop::lanes() const {
  return {&shapes_.matteLane(), &staging_.lane(), &perception_.lane(), &shapes_.outlineLane()};
}

void Workshop::schedule() {
  if (!paused_) {
    std::vector<Object> objects = export_ ? export_->composition.objects : std::vector<Object>();
    objects.insert(objects.end(), composition_.objects.begin(), composition_.objects.end());
    shapes_.update(objects);
    advanceExport();
    // A new matte or space would make a full stage obsolete, and needs the cores more.
    const bool settled = !perception_.lane().busy() && !shapes_.matteLane().busy();
    staging_.update(shapes_.editOf(composition_), settled);
  }
  Q_EMIT changed();
}

void Workshop::advanceExport() {
  if (!export_ || staging_.saving() || perception_.lane().busy()) return;
  Composition wanted = export_->composition;
  for (const Object& object : export_->composition.objects) {
    if (shapes_.of(object).state == Shape::State::matted) continue;
    if (perception_.canAnswer(*object.marking)) return;
    if (!object.atHome()) {
      abandonExport(tr("%1 was clicked, and the selection model is missing.").arg(object.name));
      return;
    }
    wanted.forget([&](const Object& other) { return other.id == object.id; });
  }
  staging_.save(shapes_.editOf(wanted), export_->path);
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
