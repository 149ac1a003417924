#include "app/learning_grammar.h"

#include "app/engine_options.h"

namespace restage {
namespace {

CLI::Option* addFolder(CLI::App& verb, const std::string& name, auto& folder, const std::string& help) {
  return addPath(verb, name, folder, help)->type_name("FOLDER");
}

void addDataset(CLI::App& app, std::optional<Verb>& chosen) {
  const auto dataset = std::make_shared<DatasetVerb>();
  DatasetSettings& settings = dataset->settings;
  CLI::App& verb =
      *app.add_subcommand("dataset", "Render before and after pairs with Blender, or import real ones");
  addFolder(verb, "-o,--output", settings.output, "Where the case folders go")->required();
  CLI::Option* pairs = addWhole(verb, "--pairs", 1, 999'999, "How many to render", settings.pairs);
  addFolder(verb, "--import", dataset->from, "A folder of photographed pairs or Objectron clips");
  addWhole(verb, "--seed", uint64_t{0}, std::numeric_limits<uint64_t>::max(), "Of the scenes", settings.seed);
  addChoice<Recipe>(
      verb, "--recipe",
      {{"mixed", Recipe::mixed}, {"primitives", Recipe::primitives}, {"meshes", Recipe::meshes}},
      "What the scenes hold", settings.recipe);
  verb.add_option("--kinds", settings.kinds, "Only these edits; one that is named twice comes twice as often")
      ->delimiter(',')
      ->check(CLI::IsMember(editKinds()));
  addChoice<Trait>(
      verb, "--with",
      {{"glossy", Trait::glossy}, {"glass", Trait::glass}, {"shade", Trait::shade}, {"focus", Trait::focus}},
      "What every scene has", settings.trait);
  addWhole(verb, "--edits", 1, 64, "Pairs from each scene", settings.edits);
  addNumbers(verb, "--size", {"W,H", 64, 4096}, "Of the pictures",
             [&](const Numbers& n) { settings.size = {cvRound(n[0]), cvRound(n[1])}; });
  addWhole(verb, "--samples", 1, 4096, "Paths for each pixel", settings.samples);
  addFolder(verb, "--meshes", settings.meshes, "Models to use in place of generated things");
  addFolder(verb, "--hdris", settings.hdris, "Panoramas to light the scenes with");
  addPath(verb, "--blender", settings.blender, "The program, if it is not on PATH");
  addWhole(verb, "--tasks", 1, 100'000, "How many tasks of a job array share the work", settings.tasks);
  addWhole(verb, "--task", 0, 99'999, "Which of them this is, from 0", settings.task);
  verb.callback([dataset, pairs, &chosen] {
    if (pairs->empty() && !dataset->from) throw UsageError("dataset needs --pairs or --import");
    if (dataset->settings.task >= dataset->settings.tasks)
      throw UsageError("--task must be less than --tasks");
    chosen = *dataset;
  });
}

void addAblations(CLI::App& verb, Ablations& without) {
  verb.add_flag("--no-warp", without.warp, "Leave the positions unwarped")->group("Ablations");
  verb.add_flag("--no-depth", without.depth, "Leave the depth out")->group("Ablations");
  verb.add_flag("--no-floor", without.floor, "Draw layouts without the floor")->group("Ablations");
  verb.add_flag("--no-face-colours,--no-face-colors", without.faceColours, "Draw layouts' boxes grey")
      ->group("Ablations");
}

void addTrain(CLI::App& app, std::optional<Verb>& chosen) {
  const auto train = std::make_shared<TrainVerb>();
  TrainSettings& settings = train->settings;
  CLI::App& verb = *app.add_subcommand("train", "Train the builtin engine, or a LoRA for a large one");
  addFolder(verb, "--data", settings.data, "The pairs")->required();
  addWhole(verb, "--steps", 1, 10'000'000, "In all; a run that was stopped goes on", settings.steps)
      ->required();
  addPath(verb, "-o,--output", settings.output, "The weights, .safetensors")->required();
  addFolder(verb, "--real", settings.real, "Real pairs, for the second stage");
  addWhole(verb, "--real-steps", 1, 10'000'000, "How many of the steps that takes; a sixth by default",
           settings.realSteps);
  addFolder(verb, "--validation", settings.validation, "Pairs to score each checkpoint on");
  addFolder(verb, "--cache", settings.cache, "Where prepared pairs are kept, to share them between runs");
  addWhole(verb, "--batch", 1, 4096, "Pairs in a step, for each process", settings.batch);
  addWhole(verb, "--rank", 1, 1024, "Of the LoRA", settings.rank);
  addChoice<training::Method>(verb, "--optimiser,--optimizer",
                              {{"adamw", training::Method::adamW}, {"prodigy", training::Method::prodigy}},
                              "In place of the paper's", settings.method);
  addNumber(verb, "--lr", {"RATE", 1e-12, 1e30}, "The learning rate", settings.rate);
  addWhole(verb, "--save-every", 1, 10'000'000, "Steps between checkpoints", settings.saveEvery);
  verb.add_flag("--no-checkpointing", settings.keepsActivations,
                "Keep all activations: faster, in far more memory");
  addModelOptions(verb, settings.engine, train->device);
  addAblations(verb, settings.engine.without);
  verb.callback([train, &chosen] {
    const EngineSettings& engine = train->settings.engine;
    if (engine.engine == "auto" && !engine.weights) throw UsageError("train needs --engine");
    chosen = *train;
  });
}

void addEvaluate(CLI::App& app, std::optional<Verb>& chosen) {
  const auto evaluate = std::make_shared<EvaluateVerb>();
  EvaluateSettings& settings = evaluate->settings;
  CLI::App& verb = *app.add_subcommand("evaluate", "Score an engine on pairs, as JSON");
  addFolder(verb, "--data", settings.data, "Case folders, or either paper's benchmark")->required();
  addPath(verb, "--report", settings.report, "A page that shows each case, worst first");
  CLI::Option* results = addFolder(verb, "--results", settings.results, "Where to write the edited pictures");
  addFolder(verb, "--given", settings.given, "Another tool's pictures to score, named as the cases are")
      ->excludes(results);
  verb.add_flag("--pixels-only", settings.pixelsOnly, "Leave out the measures that need a network");
  addEngineOptions(verb, settings.engine, evaluate->device);
  addAblations(verb, settings.engine.without);
  verb.callback([evaluate, &chosen] { chosen = *evaluate; });
}

}  // namespace

void addLearningVerbs(CLI::App& app, std::optional<Verb>& chosen) {
  addDataset(app, chosen);
  addTrain(app, chosen);
  addEvaluate(app, chosen);
}

}  // namespace restage
