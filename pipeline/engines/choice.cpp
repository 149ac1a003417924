#include <format>

#include "core/files.h"
#include "core/memory.h"
#include "inference/device.h"
#include "pipeline/engine.h"
#include "pipeline/models/load.h"

namespace restage {
namespace {

const Engine& engineNamed(const std::string& name) {
  std::string names = "auto, draft";
  for (const Engine& engine : engines()) {
    if (engine.name == name) return engine;
    names += ", " + engine.name;
  }
  throw Error("There is no engine " + inQuotes(name) + "; the choices are " + names);
}

const Engine& engineFor(const std::filesystem::path& weights) {
  std::error_code unreadable;
  if (weights.extension() == ".safetensors" && std::filesystem::is_regular_file(weights, unreadable))
    return engineNamed("builtin");
  if (!std::filesystem::is_directory(weights, unreadable))
    throw Error("The weights " + inQuotes(weights) + " are not a folder");
  return *std::ranges::find(engines(), inferring([&] { return inference::familyOf(weights); }),
                            &Engine::family);
}

const Engine* bestFor(Demand demand, const ModelStore& store, const std::function<Machine()>& machine) {
  for (const Engine& engine : engines()) {
    if (!std::ranges::contains(engine.suits, demand) || !engine.isInstalled(store) ||
        !engine.isAccepted(store))
      continue;
    if (engine.builtIn()) return &engine;
    if (const Machine here = machine();
        (here.gpu || !engine.wantsGpu) && here.memory >= engine.model().memory)
      return &engine;
  }
  return nullptr;
}

const Engine* named(const EngineSettings& settings, const ModelStore& store) {
  if (settings.engine == "draft") return nullptr;
  const Engine& engine = engineNamed(settings.engine);
  if (settings.weights) {
    if (const Engine& owner = engineFor(*settings.weights); &owner != &engine)
      throw Error(std::format("The weights in {} are for {}, not {}", inQuotes(*settings.weights), owner.name,
                              engine.name));
    return &engine;
  }
  if (engine.builtIn()) return &engine;
  store.requireAccepted(engine.model());
  if (store.state(engine.model()) != ModelState::installed)
    throw Error(std::format("The {0} engine is not installed; for its {1}, run: restage models get {0}",
                            engine.name, inBytes(engine.model().bytes())));
  return &engine;
}

}  // namespace

Demand demandOf(const Edit& edit) {
  Demand demand = edit.camera.still() ? Demand::removing : Demand::orbiting;
  for (const Item& item : edit.items) {
    if (item.removed || item.atHome()) continue;
    demand = std::max(demand, item.copy              ? Demand::adding
                              : item.pose.reshapes() ? Demand::turning
                                                     : Demand::sliding);
  }
  return demand;
}

bool Engine::isInstalled(const ModelStore& store) const {
  return std::ranges::all_of(models(),
                             [&](const Model& one) { return store.state(one) == ModelState::installed; });
}

Machine Machine::here() {
  return {inference::usesGpu(), memory::total()};
}

const Engine* chooseEngine(const EngineSettings& settings, Demand demand, const ModelStore& store,
                           const std::function<Machine()>& machine) {
  if (settings.prompt && settings.prompt->size() > longestPrompt)
    throw Error(std::format("The prompt is longer than {} bytes", longestPrompt));
  const Engine* engine = settings.engine != "auto" ? named(settings, store)
                         : settings.weights        ? &engineFor(*settings.weights)
                                                   : bestFor(demand, store, machine);
  const char* stranded = settings.weights && !engine ? "weights"
                         : settings.lora             ? "LoRA"
                         : settings.prompt           ? "prompt"
                         : settings.asPublished      ? "published settings"
                         : settings.dumps            ? "dump"
                                                     : nullptr;
  if ((!engine || engine->builtIn()) && stranded) {
    throw Error(std::format(
        "The {} has no {}{}", engine ? "builtin engine" : "draft", stranded,
        !engine && settings.engine == "auto" ? ", and no installed engine suits this edit and machine" : ""));
  }
  return engine;
}

}  // namespace restage
