#include "app/checks.h"
#include "app/console.h"
#include "app/signals.h"
#include "app/verbs.h"
#include "imaging/draft/matching.h"
#include "imaging/insert.h"
#include "imaging/mask_file.h"
#include "imaging/matte.h"
#include "pipeline/analysis.h"
#include "pipeline/denoiser.h"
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
    checkOutputs();
    if (verb.object) asset_ = readAsset(*verb.object, notices_.emplace_back(), job);
    chooseDevice(verb.device);
    engine_ = chooseEngine(verb.settings, demand());
    if (engine_) denoiser_.load(*engine_, verb.settings, job);
  }

  void finish() {
    const std::vector<Retouch> retouches = changesNothing() ? std::vector<Retouch>() : render();
    std::vector<Output> outputs;
    outputs.push_back(photo_.encode(verb_.output, retouches, job_));
    if (verb_.regionOutput) {
      Mask region{{}, cv::Mat1b::zeros(photo_.size())};
      for (const Retouch& retouch : retouches) region(retouch.patch.bounds()).setTo(255, retouch.region);
      outputs.push_back(encodeMask(*verb_.regionOutput, region, photo_.size()));
    }
    addDump(outputs);
    write(outputs);
    if (verb_.settings.engine == "auto")
      notices_.push_back("Rendered with the " + (engine_ ? engine_->name : "draft") + " engine");
    // Notices come after the files are written, so that a verb that fails says one line only.
    for (const std::string& notice : notices_) {
      if (!notice.empty()) say(notice);
    }
  }

 private:
  Paths inputs() const {
    Paths paths{verb_.photo};
    for (const auto& path : {verb_.mask, verb_.targetMask, verb_.object, verb_.settings.lora}) {
      if (path) paths.push_back(*path);
    }
    return paths;
  }

  void checkOutputs() const {
    withSignalsDeferred([&](const Job&) {
      photo_.checkExport(verb_.output, inputs());
      if (verb_.regionOutput) checkMaskOutput(*verb_.regionOutput, inputs());
      if (verb_.dump) checkDumpFolder(*verb_.dump, filesInUse());
    });
    if (verb_.regionOutput && sameFile(verb_.output, *verb_.regionOutput))
      throw Error("The output and --region-out are the same file, " + inQuotes(verb_.output));
  }

  Paths filesInUse() const {
    Paths paths = inputs();
    paths.insert(paths.end(), {verb_.output, verb_.regionOutput.value_or(verb_.output)});
    return paths;
  }

  void addDump(std::vector<Output>& outputs) {
    if (!dump_.empty()) std::filesystem::create_directory(*verb_.dump);
    for (Output& file : dump_) outputs.push_back({*verb_.dump / file.path, std::move(file.bytes)});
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
    space_ = analyse(photo_, notices_.emplace_back(), job_);
    try {
      if (!selector_ && space_->measured) selector_ = std::make_shared<Selector>(photo_, job_);
    } catch (const Error& error) {
      notices_.push_back(error.what() + std::string(". Neighbours are told by depth alone."));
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
      notices_.emplace_back("No floor was found under the object, so it moves parallel to the picture");
    if (verb_.targetMask)
      return poseToMatch(Figure(photo_, *space_, item.matte, job_), *space_, target_, job_);
    return dictated(space_->camera, solid, verb_.pose, verb_.size, verb_.depth);
  }

  std::vector<Retouch> render() {
    loadModels();
    Edit edit{.camera = verb_.camera};
    if (verb_.action != Action::orbit) {
      Item& item = edit.items.emplace_back(object());
      if (!item.removed && verb_.action != Action::blend) item.pose = poseOf(item);
    }
    const Stage stage = Stager(photo_, space_, std::move(selector_)).prepare(edit, Quality::full, job_);
    if (engine_) {
      Rendering rendering = denoiser_.render(*engine_, verb_.settings, stage, *space_, edit, job_);
      edit.finishes = std::move(rendering.finishes);
      dump_ = std::move(rendering.dump);
    }
    return stage.retouches(edit, job_);
  }

  const EditVerb& verb_;
  const Job& job_;
  Photo photo_;
  Mask mask_;
  Mask target_;
  std::shared_ptr<const Asset> asset_;
  std::shared_ptr<const Space> space_;
  std::shared_ptr<const Selector> selector_;
  const Engine* engine_ = nullptr;
  Denoiser denoiser_;
  std::vector<Output> dump_;
  std::vector<std::string> notices_;
};

}  // namespace

void run(const EditVerb& verb, const Job& job) {
  Editing(verb, job).finish();
}

}  // namespace restage
