#include "app/exporting.h"
#include "imaging/clean_plate.h"
#include "imaging/draft/matching.h"
#include "imaging/insert.h"
#include "imaging/mask_file.h"
#include "imaging/matte.h"
#include "pipeline/analysis.h"
#include "pipeline/stager.h"

namespace restage {
namespace {

using Action = EditVerb::Action;

/// One run of an editing verb. Its constructor reads and checks all that it is given.
class Editing {
 public:
  Editing(const EditVerb& verb, const Job& job)
      : verb_(verb), job_(job), photo_(Photo::open(verb.photo, job)) {
    if (verb.mask) mask_ = readMask(*verb.mask, photo_.size(), job);
    if (verb.targetMask) target_ = readMask(*verb.targetMask, photo_.size(), job);
    checkPrompt(verb.prompt, photo_.size());
    if (verb.action == Action::add) checkPoint(verb.at, photo_.size());
    if (verb.action == Action::orbit) checkPoint(verb.camera.around, photo_.size());
    if (verb.action == Action::orbit) requireRoomForOrbit(photo_);
    exporting_.emplace(verb.rendition, photo_, inputs(), job);
    if (verb.object) asset_ = readAsset(*verb.object, notices().emplace_back(), job);
    if (verb.cleanPlate)
      plate_ = alignPlate(photo_, Photo::open(*verb.cleanPlate, job), *verb.cleanPlate, job);
    exporting_->prepare(demand());
  }

  void finish() {
    const bool idle = changesNothing() && !verb_.treatment.shows() && exporting_->needsOnlyRetouches() &&
                      !verb_.rendition.project;
    Edit edit{.repairs = {.plate = plate_}};
    const std::vector<Retouch> retouches = idle ? std::vector<Retouch>() : render(edit);
    exporting_->finish(retouches, [&] {
      return Project{photo_,
                     QString::fromStdString(verb_.photo.filename()),
                     space_,
                     {arrangementOf(edit, *space_, retouches)}};
    });
  }

 private:
  std::vector<std::string>& notices() { return exporting_->notices; }

  Paths inputs() const {
    Paths paths{verb_.photo};
    for (const auto& path : {verb_.mask, verb_.targetMask, verb_.object, verb_.cleanPlate}) {
      if (path) paths.push_back(*path);
    }
    return paths;
  }

  Demand demand() const {
    if (verb_.action == Action::orbit) return Demand::orbiting;
    if (verb_.action == Action::remove) return Demand::removing;
    if (verb_.action != Action::move) return Demand::adding;
    return verb_.pose.reshapes() ? Demand::turning : Demand::sliding;
  }

  bool changesNothing() const {
    if (verb_.action == Action::orbit) return verb_.camera.still();
    if (verb_.action != Action::move) return false;
    return verb_.targetMask
               ? same(mask_, target_)
               : verb_.pose == Pose{} && verb_.size.value_or(1) == 1 && verb_.depth.value_or(0) == 0;
  }

  /// Unless it names the object, the selection model only finds neighbours, and can be done without.
  void loadModels() {
    if (!verb_.prompt.inside.empty() || verb_.prompt.rect)
      selector_ = std::make_shared<Selector>(photo_, job_);
    space_ = analyse(photo_, notices().emplace_back(), job_);
    try {
      if (!selector_ && space_->measured) selector_ = std::make_shared<Selector>(photo_, job_);
    } catch (const Error& error) {
      notices().push_back(error.what() + std::string(". Neighbours are told by depth alone."));
    }
  }

  Item object() const {
    if (asset_) return added(*space_, asset_, verb_.at);
    Mask matte =
        verb_.mask ? matteFromMask(photo_, mask_, job_) : selected(*selector_, verb_.prompt, *space_, job_);
    if (matte.empty()) matte = mask_;
    if (verb_.action == Action::blend) return pastedIn(photo_, matte, job_);
    return {.matte = std::make_shared<Mask>(matte), .removed = verb_.action == Action::remove};
  }

  Pose poseOf(const Item& item) {
    const Solid solid = solidOf(*space_, item);
    if (!solid.support)
      notices().emplace_back("No floor was found under the object, so it moves parallel to the picture");
    if (verb_.targetMask)
      return poseToMatch(Figure(photo_, *space_, item.matte, job_, item.box), *space_, target_, job_);
    return dictated(space_->camera, solid, verb_.pose, verb_.size, verb_.depth);
  }

  std::vector<Retouch> render(Edit& edit) {
    loadModels();
    edit.camera = verb_.camera;
    if (verb_.action != Action::orbit) {
      Item& item = edit.items.emplace_back(object());
      item.id = 1;
      item.treatment = verb_.treatment;
      if (verb_.mount) item.box = mountedBox(*space_, *item.matte, *verb_.mount);
      if (!item.removed && verb_.action != Action::blend && !changesNothing()) item.pose = poseOf(item);
    }
    const Stage stage = Stager(photo_, space_, std::move(selector_)).prepare(edit, Quality::full, job_);
    return exporting_->render(stage, *space_, edit, {});
  }

  const EditVerb& verb_;
  const Job& job_;
  Photo photo_;
  Mask mask_;
  Mask target_;
  std::shared_ptr<const Asset> asset_;
  std::shared_ptr<const CleanPlate> plate_;
  std::shared_ptr<const Space> space_;
  std::shared_ptr<const Selector> selector_;
  std::optional<Exporting> exporting_;
};

}  // namespace

void run(const EditVerb& verb, const Job& job) {
  Editing(verb, job).finish();
}

}  // namespace restage
