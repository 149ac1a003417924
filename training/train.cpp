#include "training/train.h"

#include <format>

#include "inference/device.h"
#include "pipeline/denoiser.h"
#include "pipeline/engines/conditioning.h"
#include "pipeline/models/load.h"
#include "pipeline/text/tokenizers.h"
#include "training/train/lessons.h"

namespace restage {
namespace {

namespace fs = std::filesystem;
using training::Method;
using training::Regimen;

/// The built-in engine keeps one scene in this many for validation, if it has twice as many.
constexpr size_t validationShare = 12;

/// Each paper's own settings. `batch` is for all processes together.
Regimen recipeFor(std::optional<Conditioning> conditioning) {
  if (!conditioning) return {.rate = 2e-3, .decay = 0.05, .warmup = 50, .batch = 8, .realShare = 0.5};
  // klein joins its single blocks' layers, and has other names for the feed-forward ones.
  if (conditioning == Conditioning::layout) {
    return {.rank = 32,
            .layers = {"to_q", "to_k", "to_v", "to_out.0", "ff.net.0.proj", "ff.net.2", "img_mlp.net.0.proj",
                       "img_mlp.net.2", "ff.linear_in", "ff.linear_out", "to_qkv_mlp_proj"},
            .shiftsNoise = false,
            .method = Method::prodigy,
            .rate = 1,
            .batch = 16,
            .realShare = 0.5};
  }
  return {
      .layers = {"to_q", "to_k", "to_v", "add_q_proj", "add_k_proj", "add_v_proj", "to_out.0", "to_add_out",
                 "net.2", "img_mod.1", "txt_mod.1", "linear_out", "to_qkv_mlp_proj", "attn.to_out"},
      .batch = 4};
}

Regimen regimenOf(const TrainSettings& settings, const Engine& engine,
                  std::optional<Conditioning> conditioning, int processes, const Job& job) {
  const EngineSettings& given = settings.engine;
  Regimen regimen = recipeFor(conditioning);
  if (settings.method && settings.method != regimen.method)
    regimen.rate = settings.method == Method::prodigy ? 1 : 1e-4;
  regimen.method = settings.method.value_or(regimen.method);
  regimen.rate = settings.rate.value_or(regimen.rate);
  regimen.rank = settings.rank.value_or(regimen.rank);
  regimen.batch = settings.batch.value_or(std::max(1, regimen.batch / processes));
  regimen.checkpointing = !settings.keepsActivations;
  regimen.seed = given.seed.value_or(0);
  regimen.warp = !given.without.warp;
  regimen.depth = !given.without.depth;
  regimen.steps = settings.steps;
  regimen.realSteps = settings.real ? settings.realSteps.value_or((settings.steps + 5) / 6) : 0;
  regimen.saveEvery = settings.saveEvery;
  regimen.start = engine.builtIn() ? given.weights : given.lora;
  regimen.metadata = {{"format", "pt"}, {"restage.engine", engine.name}};
  if (engine.builtIn()) return regimen;
  using enum inference::Precision;
  if (given.precision == int8) throw Error("Training is in fp32 or bf16, not int8");
  const inference::Precision fastest = inference::usesGpu() || inference::usesBf16() ? bf16 : fp32;
  regimen.backbone = {.folder = given.weights ? *given.weights : ModelStore().get(engine.model(), job),
                      .precision = given.precision == automatic ? fastest : given.precision};
  for (const auto& [name, value] : conditioningNames()) {
    if (value == conditioning) regimen.metadata["restage.conditioning"] = name;
  }
  return regimen;
}

training::Curriculum curriculumOf(
    const TrainSettings& settings, bool builtIn,
    const std::function<std::vector<LessonMaker::Made>(const fs::path&)>& make) {
  training::Curriculum curriculum;
  const std::vector<LessonMaker::Made> lessons = make(settings.data);
  std::map<std::string, size_t> scenes;
  for (const auto& lesson : lessons) scenes.emplace(lesson.scene, scenes.size());
  const bool holdsOut = builtIn && !settings.validation && scenes.size() >= 2 * validationShare;
  for (const auto& [file, scene] : lessons)
    (holdsOut && scenes[scene] % validationShare == 0 ? curriculum.validation : curriculum.synthetic)
        .push_back(file);
  for (const auto& [folder, files] :
       {std::pair(settings.real, &curriculum.real), {settings.validation, &curriculum.validation}}) {
    if (folder) files->append_range(make(*folder) | std::views::transform(&LessonMaker::Made::file));
  }
  return curriculum;
}

void save(const training::Milestone& milestone, const fs::path& output, const fs::path& work) {
  const auto text = [&](const char* name, const std::string& contents) {
    return Output{work / name, {contents.begin(), contents.end()}};
  };
  writeFiles(std::array{Output{output, milestone.weights},
                        Output{work / "state.safetensors", milestone.state},
                        text("loss.csv", curveCsv(milestone)), text("loss.svg", curveSvg(milestone)),
                        Photo::fromSrgb(pixelsOf(milestone.sample))
                            .encode(work / std::format("sample-{:06}.png", milestone.step), {})});
}

}  // namespace

void train(const TrainSettings& settings, const Remark& remark, const Job& job) {
  const EngineSettings& choice = settings.engine;
  const Engine* engine = chooseEngine(choice, Demand::sliding);
  if (!engine) throw Error("The draft has nothing to train");
  for (const auto& folder : {std::optional(settings.data), settings.real, settings.validation}) {
    if (folder) casesIn(*folder);
  }
  if (settings.output.extension() != ".safetensors")
    throw Error("Cannot write " + inQuotes(settings.output) + ": the name must end in .safetensors");
  checkOutput(settings.output,
              std::array{choice.lora.value_or(settings.data), choice.weights.value_or(settings.data)});
  const training::Team team = inferring([] { return training::Team(); });
  const auto conditioning = engine->builtIn() ? std::nullopt : std::optional(conditioningOf(*engine, choice));
  const Regimen regimen = regimenOf(settings, *engine, conditioning, team.size(), job);
  training::Trainer trainer = inferring([&] { return training::Trainer(regimen, openTokenizer); });

  const fs::path work = fs::path(settings.output).replace_extension(".work");
  const std::string model = regimen.backbone
                                ? std::format("{} {}", fs::absolute(regimen.backbone->folder).string(),
                                              static_cast<int>(regimen.backbone->precision))
                                : "";
  const Job own = team.leads() ? job : Job{job.stop};
  const training::Curriculum curriculum = [&] {
    LessonMaker maker(trainer, conditioning, choice.without, model,
                      settings.cache.value_or(work / "lessons"));
    return curriculumOf(settings, engine->builtIn(),
                        [&](const fs::path& root) { return maker.make(root, team, remark, own); });
  }();
  makeFolder(work);
  const training::Coach coach{
      [&](int step) { own.report("Training", 1.0 * step / settings.steps); },
      [&](const training::Milestone& milestone) {
        save(milestone, settings.output, work);
        const auto recent = milestone.losses | std::views::reverse | std::views::take(settings.saveEvery);
        remark(std::format(
            "Step {} of {}: loss {:.4g}{}", milestone.step, settings.steps,
            std::ranges::fold_left(recent, 0.0, std::plus()) / static_cast<double>(recent.size()),
            milestone.scores.empty() ? ""
                                     : std::format(", validation {:.4g}", milestone.scores.back().second)));
      }};
  inferring([&] { trainer.run(curriculum, work / "state.safetensors", team, coach); });
}

}  // namespace restage
