#include "training/train/lessons.h"

#include <format>

#include "imaging/draft/sampling.h"
#include "imaging/finish/blur.h"
#include "imaging/srgb.h"
#include "pipeline/engines/light.h"
#include "pipeline/models/load.h"

namespace restage {
namespace {

namespace fs = std::filesystem;

/// Raised whenever a lesson of the same pair would come out differently.
constexpr int lessonVersion = 2;

/// The ratio from `draft` to `target` where `share` is, continued smoothly beyond it.
cv::Mat3f ratiosOf(const cv::Mat3f& draft, const cv::Mat3f& target, const cv::Mat1f& share, double blur) {
  cv::Mat shares;
  cv::cvtColor(share, shares, cv::COLOR_GRAY2RGB);
  const auto mean = [&](const cv::Mat3f& light) -> cv::Mat {
    const cv::Mat own = cv::Mat(light + cv::Scalar::all(0.004)).mul(shares);
    return softened(own, blur) + 0.02 * softened(own, 4) + cv::Scalar::all(1e-6);
  };
  cv::Mat ratios;
  cv::log(mean(target) / mean(draft), ratios);
  return cv::min(cv::max(ratios / lightExponent, -0.8), 0.8);
}

/// Where the draft has an object and the truth has none, or the reverse, light cannot mend it and is not
/// asked to.
training::LightTruth truthOf(const LightPass& pass, const Brief& brief, const Case& pair) {
  const EngineWindow& window = brief.window;
  const Photo& after = *pair.target;
  cv::Mat3f target;
  cv::cvtColor(window.padded(resized(
                   after.linear(window.area(), {std::min(2 * window.view.size.width, window.area().width),
                                                std::min(2 * window.view.size.height, window.area().height)}),
                   window.view.size)),
               target, cv::COLOR_RGBA2RGB);
  const cv::Mat1f& drawn = pass.arrived();
  const cv::Mat1f real = pair.targetMask.empty() || pair.masks.size() > 1
                             ? drawn
                             : cv::Mat1f(cv::Mat1f(brief.coverage(pair.targetMask)) / 255);
  const cv::Mat1f ground = cv::max(1 - 5 * cv::max(drawn, real), 0),
                  objects = cv::max(5 * cv::min(drawn, real) - 4, 0);
  const std::array ratios{ratiosOf(pass.draft(), cv::max(target, 0), ground, 0.6),
                          ratiosOf(pass.draft(), cv::max(target, 0), objects, 1.5)};

  // The draft's error is measured at up to the size of the scenes that it is judged on.
  const cv::Size fine = fitted(window.area().size(), 768);
  const double error = cv::norm(overGrey(brief.stage.drawEvenly(brief.edit, window.area(), fine).image),
                                after.srgb(window.area(), fine), cv::NORM_L2SQR) /
                           (255.0 * 255 * fine.area()) +
                       3e-4;
  training::LightTruth truth;
  for (int i = 0; i < window.size.area(); ++i) {
    for (int channel = 0; channel < 6; ++channel) {
      const float value = srgbFromLinear(pass.draft()(i)[channel % 3]),
                  own = channel < 3 ? 1 - drawn(i) : drawn(i);
      // A little is at stake all round an edge, so that the ratios run on past it.
      const float share = (channel < 3 ? ground(i) : objects(i)) + (own > 0 ? 0.1F : 0.003F);
      truth.ratios.push_back(ratios[channel / 3](i)[channel % 3]);
      truth.stakes.push_back(
          static_cast<float>((value * value + 0.01) * share / (error * window.size.area())));
    }
  }
  return truth;
}

const EngineWindow& largest(const std::vector<EngineWindow>& windows) {
  if (windows.empty()) throw Error("Its edit lies outside the picture");
  return *std::ranges::max_element(windows, {}, [](const EngineWindow& one) { return one.area().area(); });
}

}  // namespace

LessonMaker::LessonMaker(const training::Trainer& trainer, std::optional<Conditioning> conditioning,
                         Ablations without, const std::string& model, fs::path cache)
    : trainer_(trainer),
      conditioning_(conditioning),
      // The warp and the depth are left out as a lesson is read, so that their ablations share lessons.
      without_{.floor = without.floor, .faceColours = without.faceColours},
      salt_(std::format("{} {} {} {} {}", lessonVersion, conditioning ? static_cast<int>(*conditioning) : -1,
                        without.floor, without.faceColours, model)),
      cache_(std::move(cache)) {}

Bytes LessonMaker::lessonOf(const Case& pair, const Job& job) {
  if (!pair.target) throw Error("It has no target");
  const auto encoded = [&](const EngineWindow& window, const Pass& pass, const std::string& prompt) {
    inference::Request request{.prompt = prompt, .rope = pass.rope};
    for (const cv::Mat3b& reference : pass.references) request.references.push_back(pictureOf(reference));
    return trainer_.lessonOf(request,
                             pictureOf(window.padded(pair.target->srgb(window.area(), window.view.size))),
                             [&](double) { job.check(); });
  };
  if (conditioning_ == Conditioning::layout && pair.layouts) {
    const EngineWindow window =
        windowsRound({pair.source.frame()}, pair.source.size(), trainer_.cell()).front();
    return encoded(window, givenLayoutPass(window, pair.source, *pair.layouts, without_), "");
  }
  const bool orbits = pair.description.value("kind", "") == "orbit" || pair.description.contains("orbit");
  if (!conditioning_ && orbits) throw Error("The builtin engine does not relight a moved camera");
  const auto [space, edit, stage] = stager_.stage(pair, {job.stop});
  const Brief brief{stage,
                    *space,
                    edit,
                    largest(conditioning_ ? windowsRound(areasOf(stage, edit, *conditioning_),
                                                         pair.source.size(), trainer_.cell())
                                          : lightWindows(stage, edit)),
                    Fidelity::exact,
                    without_};
  if (!conditioning_) {
    const LightPass pass(brief);
    return training::Trainer::lessonOf(pass.request(), truthOf(pass, brief, pair));
  }
  const std::vector<Pass> passes = passesFor(*conditioning_, brief);
  if (passes.size() > 1) throw Error("Its objects are too much alike to be moved in one run");
  // Half get the pair's own words, so that an adapter follows both those and the editor's.
  const Json own = pair.description.value("prompt", Json());
  const bool worded =
      conditioning_ == Conditioning::rope && own.is_string() && pair.sourceHash.back() % 2 == 0;
  return encoded(brief.window, passes.front(), worded ? own.get<std::string>() : passes.front().prompt);
}

std::vector<LessonMaker::Made> LessonMaker::make(const fs::path& root, const training::Team& team,
                                                 const Remark& remark, const Job& job) {
  const std::vector<fs::path> folders = casesIn(root);
  makeFolder(cache_);
  std::vector<Made> lessons(folders.size());
  const size_t first = folders.size() * team.rank() / team.size(),
               last = folders.size() * (team.rank() + 1) / team.size();
  for (size_t i = 0; i < folders.size(); ++i) {
    const bool mine = i >= first && i < last;
    if (mine)
      job.report("Preparing lessons", static_cast<double>(i - first) / static_cast<double>(last - first));
    Bytes bytes;
    try {
      lessons[i] = {cache_ / (hashOfCase(folders[i], salt_) + ".safetensors"), hashOfSource(folders[i])};
      if (mine && !fs::exists(lessons[i].file))
        bytes = inferring([&] { return lessonOf(Case(folders[i], job), job); });
    } catch (const Error& error) {
      if (mine) remark("Skipped " + inQuotes(folders[i]) + ": " + error.what());
    }
    if (!bytes.empty()) writeFile({lessons[i].file, std::move(bytes)}, job);
  }
  double ready = 1;
  team.sum({&ready, 1});
  const size_t skipped = std::erase_if(lessons, [](const Made& lesson) { return !fs::exists(lesson.file); });
  if (lessons.empty())
    throw Error(std::format("None of the {} pairs in {} can be used", skipped, inQuotes(root)));
  if (team.leads())
    remark(std::format("{} pairs in {}; {} skipped", lessons.size(), inQuotes(root), skipped));
  return lessons;
}

}  // namespace restage
