#include "document/staging.h"

#include <algorithm>

namespace restage {
namespace {

/// Whether a stage prepared for one edit can draw another.
bool covers(const Edit& prepared, const Edit& edit) {
  const auto known = [&](const Item& item) {
    return std::ranges::any_of(prepared.items, [&](const Item& other) {
      return other.matte == item.matte && other.box == item.box &&
             (other.treatment.seeThrough || !item.treatment.seeThrough);
    });
  };
  return prepared.regionStrokes == edit.regionStrokes && prepared.repairs == edit.repairs &&
         (edit.camera.still() || !prepared.camera.still()) && std::ranges::all_of(edit.items, known);
}

}  // namespace

Staging::Staging(Photo photo, const Perception& perception, QObject* parent)
    : QObject(parent), photo_(std::move(photo)), perception_(perception) {}

void Staging::update(const Edit& edit, const std::shared_ptr<const Space>& space, bool sharpen) {
  if (saving()) return;
  follow(space);
  const bool empty = edit.idle();
  // A change of pose leaves a running fill useful, so it is left to finish.
  if (lane_.busy() && !empty && covers(preparing_->edit, edit) &&
      (sharpen || preparing_->quality == Quality::preview)) {
    return;
  }
  lane_.cancel();
  if (empty) return;
  if (outdated_ || !covers(staged_->edit, edit)) {
    prepare({edit, Quality::preview});
  } else if (sharpen && (staged_->quality != Quality::full || staged_->edit != edit)) {
    prepare({edit, Quality::full});
  }
}

void Staging::save(const Edit& edit, const std::shared_ptr<const Space>& space,
                   const std::map<int, std::string>& names, const Delivery& delivery) {
  follow(space);
  write([stager = stager_, edit, space, names, delivery](const Job& job) {
    return deliver(delivery, {stager->prepare(edit, Quality::full, job), *space, edit, names}, job);
  });
}

void Staging::save(const KeptPicture& picture, const Delivery& delivery) {
  write([photo = photo_, picture, delivery](const Job& job) {
    return photo.encode(delivery.path, picture.retouches(job), job, delivery.options);
  });
}

void Staging::write(const std::function<Output(const Job&)>& encode) {
  preparing_.reset();
  lane_.start(
      tr("Rendering"),
      [encode](const Job& job) {
        writeFile(encode(job), job);
        return std::monostate();
      },
      [this](std::monostate) { Q_EMIT saved(); }, [this](const QString& cause) { Q_EMIT saveFailed(cause); });
}

void Staging::follow(const std::shared_ptr<const Space>& space) {
  if (space_ == space && selector_ == perception_.selector()) return;
  space_ = space;
  selector_ = perception_.selector();
  stager_ = std::make_shared<Stager>(photo_, space_, selector_);
  outdated_ = true;
  lane_.cancel();
}

void Staging::prepare(const Request& request) {
  preparing_ = request;
  lane_.start(
      request.quality == Quality::preview ? tr("Taking the photo apart") : tr("Sharpening"),
      [stager = stager_, request](const Job& job) {
        return Staged{stager->prepare(request.edit, request.quality, job), request.edit, request.quality};
      },
      [this](const Staged& staged) {
        staged_ = staged;
        outdated_ = false;
        Q_EMIT changed();
      },
      [this](const QString& cause) { Q_EMIT failed(cause); });
}

}  // namespace restage
