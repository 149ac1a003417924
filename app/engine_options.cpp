#include "app/engine_options.h"

namespace restage {

void addModelOptions(CLI::App& verb, EngineSettings& settings, std::string& device) {
  using enum inference::Precision;
  std::string names = "auto (the default), draft";
  for (const Engine& engine : engines()) names += ", " + engine.name;
  verb.option_defaults()->group("Engines");
  verb.add_option("--engine", settings.engine, names)->type_name("NAME");
  addChoice<std::string>(verb, "--device", {{"auto", "auto"}, {"cpu", "cpu"}, {"cuda", "cuda"}},
                         "Where the networks run", device);
  addWhole(verb, "--seed", uint64_t{0}, std::numeric_limits<uint64_t>::max(),
           "Of the noise; the draft has none", settings.seed);
  addPath(verb, "--weights", settings.weights, "A checkpoint in diffusers' layout; for builtin, a file")
      ->type_name("FOLDER");
  addPath(verb, "--lora", settings.lora, "An adapter, in place of the authors'");
  addChoice(verb, "--conditioning", conditioningNames(), "In place of the adapter's or the engine's own",
            settings.conditioning);
  addChoice<inference::Precision>(verb, "--precision",
                                  {{"auto", automatic}, {"fp32", fp32}, {"bf16", bf16}, {"int8", int8}},
                                  "Of the engine's products", settings.precision);
  verb.option_defaults()->group("OPTIONS");
}

void addEngineOptions(CLI::App& verb, EngineSettings& settings, std::string& device) {
  addModelOptions(verb, settings, device);
  verb.option_defaults()->group("Engines");
  addWhole(verb, "--steps", 1, 1000, "Of denoising", settings.steps);
  addWhole(verb, "--warp-steps", 0, 1000, "How many of them RoPEMover's warp lasts", settings.warpSteps);
  addNumber(verb, "--guidance", {"G", 0, 50}, "How closely the prompt is followed", settings.guidance);
  verb.add_option(
          "--prompt",
          [&settings](const CLI::results_t& texts) {
            settings.prompt = texts.back();
            return true;
          },
          "In place of the one written from the edit")
      ->type_name("TEXT");
  verb.add_flag("--as-published", settings.asPublished,
                "The authors' settings, on the whole frame at 512 by 512");
  verb.option_defaults()->group("OPTIONS");
}

}  // namespace restage
