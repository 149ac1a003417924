#include <nlohmann/json.hpp>

#include "app/checks.h"
#include "app/console.h"
#include "app/signals.h"
#include "app/verbs.h"
#include "geometry/solid.h"
#include "imaging/mask_file.h"
#include "pipeline/analysis.h"

// Notices come after the files are written, so that a verb that fails says one line only.
namespace restage {
namespace {

using Json = nlohmann::ordered_json;

Json toJson(const Vec3& vector) {
  return {vector.x(), vector.y(), vector.z()};
}

Json toJson(const Box& box) {
  const Json axes = {toJson(box.axes.col(0)), toJson(box.axes.col(1)), toJson(box.axes.col(2))};
  return {{"center", toJson(box.center)}, {"size", toJson(box.size)}, {"axes", axes}};
}

Json report(const Space& space, const std::vector<Solid>& solids) {
  const Camera& camera = space.camera;
  Json json;
  json["camera"] = {
      {"fx", camera.focal}, {"fy", camera.focal}, {"cx", camera.centre.x}, {"cy", camera.centre.y}};
  const std::optional<Plane>& floor = solids.empty() ? space.floor : solids.front().support;
  json["floor"] = floor ? Json{{"normal", toJson(floor->normal)}, {"distance", floor->distance}} : Json();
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
  print(report(*space, solids).dump(2) + '\n');
  if (!missing.empty()) say(missing);
}

}  // namespace restage
