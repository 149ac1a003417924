#include <format>
#include <nlohmann/json.hpp>

#include "app/console.h"
#include "app/signals.h"
#include "app/verbs.h"
#include "geometry/solid.h"
#include "imaging/mask_file.h"
#include "imaging/matte.h"
#include "pipeline/analysis.h"
#include "pipeline/engine.h"
#include "pipeline/stager.h"

// Notices come after the files are written, so that a verb that fails says one line only.
namespace restage {
namespace {

using Json = nlohmann::ordered_json;
using Paths = std::vector<std::filesystem::path>;

void write(const std::vector<Output>& outputs) {
  withSignalsDeferred([&](const Job& job) { writeFiles(outputs, job); });
}

void checkPrompt(const Prompt& prompt, const cv::Size& size) {
  const cv::Rect2d frame(-0.5, -0.5, size.width, size.height);
  const std::string outside = std::format("outside the photo, which is {}x{}", size.width, size.height);
  for (const auto* points : {&prompt.inside, &prompt.outside}) {
    for (const cv::Point2d& point : *points) {
      if (!frame.contains(point))
        throw Error(std::format("The point {},{} lies {}", point.x, point.y, outside));
    }
  }
  if (prompt.rect && prompt.rect->empty()) throw Error("The rectangle is empty");
  if (prompt.rect && (*prompt.rect & frame).empty()) throw Error("The rectangle lies " + outside);
}

Mask selected(const Selector& selector, const Prompt& prompt, const Space& space, const Job& job) {
  Mask matte = selector.matte(prompt, &space, job);
  if (matte.empty()) throw Error("No object was found there");
  return matte;
}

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

void checkOutputs(const EditVerb& verb, const Photo& photo) {
  Paths inputs{verb.photo};
  if (verb.mask) inputs.push_back(*verb.mask);
  withSignalsDeferred([&](const Job&) {
    photo.checkExport(verb.output, inputs);
    if (verb.regionOutput) checkMaskOutput(*verb.regionOutput, inputs);
  });
  if (verb.regionOutput && sameFile(verb.output, *verb.regionOutput)) {
    throw Error("The output and --region-out are the same file, " + inQuotes(verb.output));
  }
}

/// With a mask, the selection model only finds the neighbours in a measured space, and can be done without.
std::shared_ptr<const Selector> optionalSelector(const Photo& photo, const Space& space, std::string& missing,
                                                 const Job& job) {
  try {
    return space.measured ? std::make_shared<Selector>(photo, job) : nullptr;
  } catch (const Error& error) {
    missing = error.what() + std::string(". Neighbours are told by depth alone.");
    return nullptr;
  }
}

std::vector<Retouch> render(const EditVerb& verb, const Photo& photo, const Mask& mask, std::string& missing,
                            const Job& job) {
  std::shared_ptr<const Selector> selector;
  if (!verb.mask) selector = std::make_shared<Selector>(photo, job);
  const std::shared_ptr<const Space> space = analyse(photo, missing, job);
  if (verb.mask) selector = optionalSelector(photo, *space, missing, job);

  Edit edit{{verb.item}, {}};
  edit.items[0].matte = std::make_shared<Mask>(verb.mask ? matteFromMask(photo, mask, job)
                                                         : selected(*selector, verb.prompt, *space, job));
  if (edit.items[0].matte->empty()) edit.items[0].matte = std::make_shared<Mask>(mask);
  return Stager(photo, space, selector).prepare(edit, Quality::full, job).retouches(edit, job);
}

Mask regionOf(const std::vector<Retouch>& retouches, const cv::Size& size) {
  Mask region{{}, cv::Mat1b::zeros(size)};
  for (const Retouch& retouch : retouches) region(retouch.patch.bounds()).setTo(255, retouch.region);
  return region;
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

void run(const EditVerb& verb, const Job& job) {
  const std::string engine = chooseEngine(verb.engine);
  const Photo photo = Photo::open(verb.photo, job);
  const Mask mask = verb.mask ? readMask(*verb.mask, photo.size(), job) : Mask();
  checkPrompt(verb.prompt, photo.size());
  checkOutputs(verb, photo);

  std::string missing;
  const auto retouches =
      verb.item.atHome() ? std::vector<Retouch>() : render(verb, photo, mask, missing, job);
  std::vector<Output> outputs;
  outputs.push_back(photo.encode(verb.output, retouches, job));
  if (verb.regionOutput)
    outputs.push_back(encodeMask(*verb.regionOutput, regionOf(retouches, photo.size()), photo.size()));
  write(outputs);
  if (!missing.empty()) say(missing);
  if (engine != verb.engine) say("Rendered with the " + engine + " engine");
}

}  // namespace restage
