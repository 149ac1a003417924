#include "training/evaluate.h"

#include <format>

#include "pipeline/denoiser.h"
#include "training/evaluate/measures.h"
#include "training/pair_files.h"

namespace restage {
namespace {

namespace fs = std::filesystem;

constexpr int reportSide = 768;

cv::Mat3b wholeOf(const Photo& photo, const cv::Size& size) {
  return photo.srgb(photo.frame(), size);
}

class Contestant {
 public:
  Contestant(const EvaluateSettings& settings, const Job& job) : settings_(settings), job_(job) {
    if (const Engine* engine = settings.given ? nullptr : chooseEngine(settings.engine, Demand::sliding))
      denoiser_.load(*engine, settings.engine, job);
  }

  /// The picture that the verbs would write as a PNG file.
  Photo resultFor(const Case& pair, const std::string& name) {
    if (settings_.given) {
      const fs::path stem = *settings_.given / name;
      return Photo::open(requiredPicture(stem.parent_path(), {{stem.filename().c_str()}}), job_);
    }
    const Job quiet{job_.stop};
    const EngineSettings& settings = settings_.engine;
    if (!pair.hasEdit()) {
      const Engine* engine = chooseEngine(settings, Demand::orbiting);
      if (engine && !engine->builtIn() && conditioningOf(*engine, settings) == Conditioning::layout)
        return Photo::fromSrgb(denoiser_.renderLayouts(*engine, settings, pair.source, *pair.layouts, quiet));
    }
    auto [space, edit, stage] = stager_.stage(pair, quiet);
    if (const Engine* engine = chooseEngine(settings, demandOf(edit)))
      edit.finishes = denoiser_.render(*engine, settings, stage, *space, edit, quiet).finishes;
    return Photo::decode(pair.source.encode("result.png", stage.retouches(edit, quiet), quiet).bytes, name,
                         quiet);
  }

 private:
  const EvaluateSettings& settings_;
  const Job& job_;
  CaseStager stager_;
  Denoiser denoiser_;
};

Exhibit exhibitOf(const std::string& name, const Case& pair, const Photo& result) {
  Exhibit exhibit{name};
  for (const auto& [caption, photo] :
       {std::pair("Source", std::optional(pair.source)), {"Result", result}, {"Target", pair.target}}) {
    if (photo)
      exhibit.pictures.emplace_back(caption,
                                    Photo::fromSrgb(wholeOf(*photo, fitted(photo->size(), reportSide)))
                                        .encode("picture.jpg", {})
                                        .bytes);
  }
  return exhibit;
}

Json meansOf(const Json& cases, const Json& legend) {
  Json means;
  for (const auto& [measure, about] : legend.items()) {
    std::vector<double> values;
    for (const Json& scores : cases) {
      if (scores[measure].is_number()) values.push_back(scores[measure]);
    }
    means[measure] = values.empty() ? Json() : Json(cv::mean(values)[0]);
  }
  return means;
}

}  // namespace

std::string evaluate(const EvaluateSettings& settings, const Remark& remark, const Job& job) {
  const std::vector<fs::path> folders = casesIn(settings.data);
  if (settings.report && settings.report->extension() != ".html" && settings.report->extension() != ".htm")
    throw Error("Cannot write " + inQuotes(*settings.report) + ": the name must end in .html");
  if (settings.report) checkOutput(*settings.report);
  if (settings.results) makeFolder(*settings.results);
  Contestant contestant(settings, job);
  const Judge judge(settings.pixelsOnly, remark, job);
  Json cases = Json::object(), skipped = Json::object();
  std::vector<Exhibit> exhibits;
  for (const fs::path& folder : folders) {
    job.report("Evaluating",
               static_cast<double>(cases.size() + skipped.size()) / static_cast<double>(folders.size()));
    const std::string name =
        folder == settings.data ? fs::canonical(folder).filename() : folder.lexically_relative(settings.data);
    std::optional<Photo> result;
    try {
      const Case pair(folder, job);
      result = contestant.resultFor(pair, name);
      const Json scores = judge.measure(pair, wholeOf(*result, pair.source.size()), job);
      if (settings.report) exhibits.push_back(exhibitOf(name, pair, *result));
      cases[name] = scores;
    } catch (const Error& error) {
      remark("Skipped " + inQuotes(folder) + ": " + error.what());
      skipped[name] = error.what();
    }
    if (!result || !settings.results) continue;
    const fs::path file = *settings.results / (name + ".png");
    makeFolder(file.parent_path());
    result->save(file, {}, job);
  }
  if (cases.empty())
    throw Error(
        std::format("None of the {} pairs in {} can be used", skipped.size(), inQuotes(settings.data)));
  const Json scores{{"engine", settings.given ? "given pictures" : settings.engine.engine},
                    {"mean", meansOf(cases, judge.legend())},
                    {"cases", cases},
                    {"measures", judge.legend()},
                    {"skipped", skipped}};
  if (settings.report) {
    const std::string page = reportOf(scores, std::move(exhibits));
    writeFile({*settings.report, {page.begin(), page.end()}}, job);
  }
  remark(std::format("{} pairs evaluated, {} skipped", cases.size(), skipped.size()));
  return textOf(scores);
}

}  // namespace restage
