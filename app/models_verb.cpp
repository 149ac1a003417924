#include <format>

#include "app/console.h"
#include "app/verbs.h"
#include "pipeline/depth/metric.h"

namespace restage {
namespace {

std::vector<Model> modelsOf(const ModelsVerb& verb) {
  if (verb.names.empty()) return {knownModels().begin(), knownModels().end()};
  std::vector<Model> models;
  for (const std::string& name : verb.names)
    std::ranges::copy(withAdapter(modelNamed(name)), std::back_inserter(models));
  return models;
}

const char* nameOf(ModelState state) {
  return state == ModelState::installed ? "installed" : state == ModelState::partial ? "partial" : "absent";
}

void list(const ModelStore& store, const Model& model) {
  print(std::format("{:9} {:10} {:10} {:5} MB  {:14} {}{}\n", model.name, nameOf(store.state(model)),
                    model.purpose, (model.bytes() + 500'000) / 1'000'000, model.licence, model.repository,
                    model.untried ? " (untried)" : ""));
}

/// A model that is not installed is a fault only if it was asked about by name.
void verify(const ModelStore& store, const std::vector<Model>& models, bool named, const Job& job) {
  std::string faulty;
  for (const Model& model : models) {
    const ModelState state = store.state(model);
    const bool sound = store.verify(model, job);
    print(std::format("{:5} {}\n", model.name,
                      sound                            ? "sound"
                      : state == ModelState::installed ? "damaged"
                                                       : nameOf(state)));
    if (!sound && (named || state != ModelState::absent)) faulty += ' ' + model.name;
  }
  if (!faulty.empty()) throw Error("Model files are damaged or missing; run: restage models get" + faulty);
}

}  // namespace

void run(const ModelsVerb& verb, const Job& job) {
  using Action = ModelsVerb::Action;
  const ModelStore store;
  const bool imports = verb.action == Action::import, installs = imports || verb.action == Action::get;
  const std::vector<Model> models = imports ? std::vector{modelNamed(verb.names.front())} : modelsOf(verb);
  if (verb.action == Action::verify) return verify(store, models, !verb.names.empty(), job);
  if (installs) {
    for (const Model& model : models) verb.acceptsTerms ? store.accept(model) : store.requireAccepted(model);
    if (!imports) store.checkRoom(models);
  }
  for (const Model& model : models) {
    if (verb.action == Action::get) store.get(model, job);
    if (imports) store.import(model, verb.folder, job);
    if (verb.action == Action::remove) store.remove(model, job);
    list(store, model);
    if (installs && model.name == metricModel().name) {
      const std::string why = whyNotMetric(store, job, /*again=*/true);
      if (!why.empty()) throw Error(model.name + " is installed but will not be used, since it " + why);
      say(model.name + " passed its check on the sample photo, and measures depth from now on");
    }
  }
}

}  // namespace restage
