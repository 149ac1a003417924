#include "app/checks.h"
#include "app/console.h"
#include "app/signals.h"
#include "app/verbs.h"
#include "geometry/json.h"
#include "imaging/mask_file.h"
#include "pipeline/analysis.h"

// Notices come after the files are written, so that a verb that fails says one line only.
namespace restage {
namespace {

Json report(const Space& space, const std::vector<Solid>& solids) {
  Json json{{"camera", toJson(space.camera)},
            {"floor", toJson(solids.empty() ? space.floor : solids.front().support)}};
  json["boxes"] = Json::array();
  for (const Solid& solid : solids) json["boxes"].push_back(toJson(solid.box));
  return json;
}

}  // namespace

void run(const SelectVerb& verb, const Job& job) {
  const Photo photo = Photo::open(verb.photo, job);
  checkPrompt(verb.prompt, photo.size());
  withSignalsDeferred([&](const Job&) { checkMaskOutput(verb.output, Paths{verb.photo}); });

  const Selector selector(photo, job);
  std::string missing;
  const Mask matte = selected(selector, verb.prompt, *analyse(photo, missing, job), job);
  write({encodeMask(verb.output, matte, photo.size())});
  if (!missing.empty()) say(missing);
}

void run(const AnalyzeVerb& verb, const Job& job) {
  const Photo photo = Photo::open(verb.photo, job);
  std::vector<Mask> masks;
  masks.reserve(verb.masks.size());
  for (const auto& path : verb.masks) masks.push_back(readMask(path, photo.size(), job));
  Paths inputs = verb.masks;
  inputs.push_back(verb.photo);
  if (verb.depthOutput) withSignalsDeferred([&](const Job&) { checkDepthOutput(*verb.depthOutput, inputs); });

  std::string missing;
  const std::shared_ptr<const Space> space = analyse(photo, missing, job);
  std::vector<Solid> solids(masks.size());
  std::ranges::transform(masks, solids.begin(), [&](const Mask& mask) { return fitSolid(*space, mask); });
  if (verb.depthOutput) write({encodeDepth(*verb.depthOutput, resized(space->depth, photo.size()))});
  print(textOf(report(*space, solids)));
  if (!missing.empty()) say(missing);
}

}  // namespace restage
