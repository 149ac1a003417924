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
  addText(verb, "--prompt", "In place of the one written from the edit", settings.prompt);
  verb.add_flag("--fast", settings.fast, "Take shortcuts that change a large engine's picture a little");
  verb.add_flag("--as-published", settings.asPublished,
                "The authors' settings, on the whole frame at 512 by 512");
  verb.option_defaults()->group("OPTIONS");
}

std::function<void()> addRendition(CLI::App& verb, Rendition& rendition) {
  addPath(verb, "-o,--output", rendition.output,
          "The edited photo: .jpg, .png, .tif, .webp, .avif, or .psd in layers");
  addPath(verb, "--save", rendition.project, "A project, .restage, that can be edited further");
  addPath(verb, "--region-out", rendition.regionOutput, "A mask of the pixels that may have changed");
  verb.option_defaults()->group("Export");
  const auto preset = std::make_shared<ExportOptions>();
  ExportOptions& options = rendition.options;
  addChoice(verb, "--preset", exportPresets(), "Values for the next four", *preset);
  addWhole(verb, "--longest", 1, 65'535, "The most pixels along a side", options.longest);
  verb.add_flag("--srgb", options.srgb, "Convert to sRGB");
  addWhole(verb, "--quality", 1, 100, "Of JPEG, WebP or AVIF", options.quality);
  CLI::Option* label = addText(verb, "--label", "Words to show in a corner", options.label);
  verb.add_flag("--keep-gps", options.keepsPlace, "Keep the position in EXIF");
  addPath(verb, "--mask-out", rendition.maskOutput, "A mask of the objects at their new places");
  addPath(verb, "--depth-out", rendition.depthOutput, "Depth after the edit, in metres, as a float .tif");
  addPath(verb, "--animation", rendition.animationOutput, "The edit in motion, as .webp");
  addEngineOptions(verb, rendition.settings, rendition.device);
  addPath(verb, "--dump", rendition.dump, "Where to write what the engine saw and drew")
      ->type_name("FOLDER")
      ->group("Engines");
  return [&rendition, &options, preset, label] {
    if (rendition.deliveries().empty() && !rendition.project) throw UsageError("--output is required");
    rendition.settings.dumps = rendition.dump.has_value();
    if (!options.longest) options.longest = preset->longest;
    if (!options.quality) options.quality = preset->quality;
    if (label->empty()) options.label = preset->label;
    options.srgb = options.srgb || preset->srgb;
  };
}

}  // namespace restage
