#include "pipeline/denoiser.h"

#include <format>

#include "imaging/finish.h"
#include "pipeline/engines/light.h"
#include "pipeline/engines/pace.h"
#include "pipeline/models/load.h"
#include "pipeline/text/tokenizers.h"

namespace restage {
namespace {

namespace fs = std::filesystem;

inference::Checkpoint checkpointOf(const Engine& engine, const EngineSettings& settings,
                                   Conditioning conditioning, const Job& job) {
  const ModelStore store;
  inference::Checkpoint checkpoint{settings.weights ? *settings.weights : store.get(engine.model(), job),
                                   settings.lora, settings.precision};
  if (engine.model().adapter.empty()) return checkpoint;
  const Model& adapter = modelNamed(engine.model().adapter);
  const std::string& name = adapter.files.front().name;
  if (!settings.weights && !settings.lora && conditioning == engine.conditioning)
    checkpoint.lora = store.get(adapter, job) / name;
  checkpoint.sigmoidGelu = engine.sigmoidGelu && checkpoint.lora && checkpoint.lora->filename() == name;
  return checkpoint;
}

/// A checkpoint smaller than the published one needs less.
void checkMemory(const Engine& engine, const fs::path& folder) {
  int64_t bytes = 500'000'000;
  std::error_code unreadable;
  for (const auto& entry : fs::recursive_directory_iterator(
           folder, fs::directory_options::follow_directory_symlink, unreadable)) {
    if (entry.is_regular_file(unreadable)) bytes += static_cast<int64_t>(entry.file_size(unreadable));
  }
  requireMemory(std::min(bytes, engine.model().memory), "The " + engine.name + " engine");
}

void addDump(std::vector<Output>& dump, const std::string& prefix, const inference::Request& request,
             const inference::Result& result) {
  const auto addPicture = [&](const std::string& name, const inference::Picture& picture) {
    dump.push_back(Photo::fromSrgb(pixelsOf(picture)).encode(prefix + name + ".png", {}));
  };
  for (size_t i = 0; i < request.references.size(); ++i)
    addPicture(std::format("stream-{}", i + 1), request.references[i]);
  addPicture("raw", result.picture);
  dump.push_back({prefix + "prompt.txt", {request.prompt.begin(), request.prompt.end()}});
  dump.push_back({prefix + "first-step.safetensors", result.firstStep});
}

inference::Request requestFor(const Pass& pass, const cv::Mat3b& last, const Engine& engine,
                              const EngineSettings& settings) {
  inference::Request request{.prompt = settings.prompt.value_or(pass.prompt),
                             .rope = pass.rope,
                             .steps = settings.steps.value_or(engine.steps),
                             .guidance = settings.guidance.value_or(engine.guidance),
                             .seed = settings.seed.value_or(engine.seed),
                             .keepsFirstStep = settings.dumps,
                             .fast = settings.fast};
  request.rope.warpSteps = settings.warpSteps;
  for (const cv::Mat3b& reference : pass.references)
    request.references.push_back(pictureOf(reference.empty() ? last : reference));
  return request;
}

/// Those that the draft changes, and their neighbours.
std::vector<uint8_t> editedTokens(const Stage& stage, const Edit& edit, const EngineWindow& window) {
  const cv::Mat1b region = window.padded(stage.draw(edit, window.area(), window.view.size).region);
  const cv::Mat1b tokens = spread(resized(region, window.grid()), 2);
  return {tokens.begin(), tokens.end()};
}

Rendering relit(const std::function<inference::Relighter&()>& relighter, const Brief& whole, bool named,
                int steps, uint64_t seed, const Job& job,
                const std::function<void(const Finishes&)>& glimpse) {
  Rendering rendering{.seed = seed};
  for (const EngineWindow& window : lightWindows(whole.stage, whole.edit)) {
    Brief brief = whole;
    brief.window = window;
    if (isLitByHand(brief) || (!named && !isFamiliar(brief))) continue;
    const LightPass pass(brief);
    inference::LightRequest request = pass.request();
    request.steps = steps;
    request.seed = seed;
    const auto with = [&](const inference::Relighting& ratios) {
      Finishes all = rendering.finishes;
      all.push_back(std::make_shared<Finish>(pass.finish(ratios)));
      return all;
    };
    rendering.finishes = with(inferring([&] {
      return relighter().run(request, pulseOf(job, "Relighting"), [&](const inference::Relighting& ratios) {
        if (glimpse) glimpse(with(ratios));
      });
    }));
  }
  return rendering;
}

std::vector<EngineWindow> windowsFor(const EngineSettings& settings, const std::vector<cv::Rect>& areas,
                                     const cv::Size& frame, int cell) {
  return settings.asPublished ? std::vector{publishedWindow(frame, cell)} : windowsRound(areas, frame, cell);
}

}  // namespace

Conditioning conditioningOf(const Engine& engine, const EngineSettings& settings) {
  if (settings.conditioning || !settings.lora) return settings.conditioning.value_or(engine.conditioning);
  const std::string name =
      inferring([&] { return inference::metadataOf(*settings.lora, "restage.conditioning"); });
  if (name.empty()) return engine.conditioning;
  if (!conditioningNames().contains(name))
    throw Error("The LoRA " + inQuotes(*settings.lora) + " is for an unknown conditioning, " +
                inQuotes(name));
  return conditioningNames().at(name);
}

Denoiser::Denoiser() = default;
Denoiser::~Denoiser() = default;

void Denoiser::load(const Engine& engine, const EngineSettings& settings, const Job& job) {
  if (engine.builtIn()) {
    // Its own weights need no check, and wait until there is something to relight.
    if (settings.weights != relighterFile_)
      relighter_ = settings.weights ? loadRelighter(settings.weights) : nullptr;
    relighterFile_ = settings.weights;
    return;
  }
  conditioning_ = conditioningOf(engine, settings);
  const inference::Checkpoint checkpoint = checkpointOf(engine, settings, conditioning_, job);
  if (diffusion_ && checkpoint == checkpoint_) return;
  diffusion_.reset();
  checkMemory(engine, checkpoint.folder);
  diffusion_ = inferring([&] { return std::make_unique<inference::Diffusion>(checkpoint, openTokenizer); });
  checkpoint_ = checkpoint;
}

Rendering Denoiser::render(const Engine& engine, const EngineSettings& settings, const Stage& stage,
                           const Space& space, Edit edit, const Job& job,
                           const std::function<void(const Finishes&)>& glimpse) {
  load(engine, settings, job);
  edit.finishes.clear();
  if (engine.builtIn()) {
    const auto relighter = [this]() -> inference::Relighter& {
      if (!relighter_) relighter_ = loadRelighter({});
      return *relighter_;
    };
    return relit(relighter, {.stage = stage, .space = space, .edit = edit, .without = settings.without},
                 settings.engine != "auto" || settings.weights, settings.steps.value_or(engine.steps),
                 settings.seed.value_or(engine.seed), job, glimpse);
  }
  const std::vector<EngineWindow> windows =
      windowsFor(settings, areasOf(stage, edit, conditioning_), space.camera.size, diffusion_->cell());
  std::vector<std::vector<Pass>> passes;
  int runs = 0;
  for (const EngineWindow& window : windows) {
    job.report("Preparing the engine's pictures");
    passes.push_back(passesFor(
        conditioning_, {stage, space, edit, window,
                        settings.asPublished ? Fidelity::asPublished : Fidelity::exact, settings.without}));
    runs += static_cast<int>(passes.back().size());
  }

  Rendering rendering{.seed = settings.seed.value_or(engine.seed)};
  Pace pace(job, runs, settings.steps.value_or(engine.steps));
  for (size_t i = 0, run = 1; i < windows.size(); ++i) {
    const Finisher finisher(stage, edit, windows[i].view);
    inference::Watcher watcher{std::bind_front(&Pace::report, &pace)};
    if (glimpse) {
      watcher.preview = [&](const inference::Picture& rough) {
        Finishes shown = rendering.finishes;
        shown.push_back(std::make_shared<Finish>(finisher.glimpse(windows[i].cropped(pixelsOf(rough)))));
        glimpse(shown);
      };
    }
    cv::Mat3b drawn;
    for (const Pass& pass : passes[i]) {
      inference::Request request = requestFor(pass, drawn, engine, settings);
      if (settings.fast) request.edited = editedTokens(stage, edit, windows[i]);
      const inference::Result result = inferring([&] { return diffusion_->run(request, watcher); });
      drawn = pixelsOf(result.picture);
      if (run == 1) rendering.prompt = request.prompt;
      if (settings.dumps)
        addDump(rendering.dump, run == 1 ? "" : std::format("run-{}-", run), request, result);
      pace.nextRun();
      ++run;
    }
    rendering.finishes.push_back(std::make_shared<Finish>(finisher.finish(windows[i].cropped(drawn), job)));
  }
  return rendering;
}

cv::Mat3b Denoiser::renderLayouts(const Engine& engine, const EngineSettings& settings, const Photo& photo,
                                  const std::array<cv::Mat3b, 2>& layouts, const Job& job) {
  load(engine, settings, job);
  const EngineWindow window = windowsFor(settings, {photo.frame()}, photo.size(), diffusion_->cell()).front();
  const inference::Request request =
      requestFor(givenLayoutPass(window, photo, layouts, settings.without), {}, engine, settings);
  Pace pace(job, 1, request.steps);
  const inference::Result result =
      inferring([&] { return diffusion_->run(request, {std::bind_front(&Pace::report, &pace)}); });
  return resized(window.cropped(pixelsOf(result.picture)), photo.size());
}

}  // namespace restage
