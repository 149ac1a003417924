#include "app/exporting.h"

#include "app/console.h"
#include "app/signals.h"
#include "imaging/mask_file.h"
#include "pipeline/analysis.h"

namespace restage {

Exporting::Exporting(const Rendition& rendition, Photo photo, Paths inputs, const Job& job)
    : rendition_(rendition), photo_(std::move(photo)), job_(job) {
  for (const auto& path : {rendition.settings.lora, rendition.settings.weights}) {
    if (path) inputs.push_back(*path);
  }
  Paths outputs;
  withSignalsDeferred([&](const Job&) {
    for (const Delivery& delivery : rendition.deliveries()) {
      delivery.check(photo_, inputs);
      outputs.push_back(delivery.path);
    }
    if (rendition.regionOutput) checkMaskOutput(outputs.emplace_back(*rendition.regionOutput), inputs);
    if (rendition.project) checkProjectOutput(outputs.emplace_back(*rendition.project), inputs);
    inputs.append_range(outputs);
    if (rendition.dump) checkDumpFolder(*rendition.dump, inputs);
  });
  for (auto one = outputs.begin(); one != outputs.end(); ++one) {
    if (std::any_of(outputs.begin(), one, [&](const auto& other) { return sameFile(*one, other); }))
      throw Error("Two of the outputs are the same file, " + inQuotes(*one));
  }
}

void Exporting::prepare(Demand demand) {
  chooseDevice(rendition_.device);
  engine_ = chooseEngine(rendition_.settings, demand);
  if (engine_) denoiser_.load(*engine_, rendition_.settings, job_);
  asked_ = rendition_.settings.engine;
}

bool Exporting::needsOnlyRetouches() const {
  return std::ranges::all_of(rendition_.deliveries(), &Delivery::isFlat);
}

std::vector<Retouch> Exporting::render(const Stage& stage, const Space& space, Edit& edit,
                                       const std::map<int, std::string>& names) {
  if (engine_) {
    Rendering rendering = denoiser_.render(*engine_, rendition_.settings, stage, space, edit, job_);
    edit.finishes = std::move(rendering.finishes);
    dump_ = std::move(rendering.dump);
    if (!edit.finishes.empty()) used_ = engine_->name;
  }
  for (const Delivery& delivery : rendition_.deliveries()) {
    if (!delivery.isFlat()) outputs_.push_back(deliver(delivery, {stage, space, edit, names}, job_));
  }
  const bool wanted = rendition_.regionOutput || rendition_.project ||
                      std::ranges::any_of(rendition_.deliveries(), &Delivery::isFlat);
  return wanted ? stage.retouches(edit, job_) : std::vector<Retouch>();
}

void Exporting::finish(const std::vector<Retouch>& retouches, const std::function<Project()>& project) {
  for (const Delivery& delivery : rendition_.deliveries()) {
    if (delivery.isFlat())
      outputs_.push_back(photo_.encode(delivery.path, retouches, job_, delivery.options));
  }
  if (rendition_.regionOutput) {
    Mask region{{}, cv::Mat1b::zeros(photo_.size())};
    for (const Retouch& retouch : retouches) region(retouch.patch.bounds()).setTo(255, retouch.region);
    outputs_.push_back(encodeMask(*rendition_.regionOutput, region, photo_.size()));
  }
  if (rendition_.project) outputs_.push_back(encodeProject(project(), *rendition_.project, job_));
  if (!dump_.empty()) std::filesystem::create_directory(*rendition_.dump);
  for (Output& file : dump_) outputs_.push_back({*rendition_.dump / file.path, std::move(file.bytes)});
  write(outputs_);
  if (asked_ != used_) say("Rendered with the " + used_ + " engine");
  for (const std::string& notice : notices) {
    if (!notice.empty()) say(notice);
  }
}

std::vector<Delivery> Rendition::deliveries() const {
  using enum Delivery::Kind;
  std::vector<Delivery> all;
  for (const auto& [path, kind] :
       {std::pair(output, picture), {maskOutput, mask}, {depthOutput, depth}, {animationOutput, animation}}) {
    if (path) all.push_back({*path, kind, options});
  }
  return all;
}

}  // namespace restage
