#include <format>

#include "app/console.h"
#include "app/signals.h"
#include "app/verbs.h"
#include "pipeline/analysis.h"

namespace restage {
namespace {

/// Runs `work` with a job that reports to `console`, and that Ctrl+C cancels.
void runLong(const Job& console, const std::function<void(const Job&)>& work) {
  logProgress();
  withSignalsDeferred([&](const Job& signals) { work({signals.stop, console.sink}); });
}

}  // namespace

void run(const DatasetVerb& verb, const Job& job) {
  Tally tally;
  runLong(job, [&](const Job& own) {
    tally = verb.from ? importDataset(*verb.from, verb.settings, say, own)
                      : renderDataset(verb.settings, say, own);
  });
  const std::string counts =
      std::format("{} pairs written, {} there already, {} skipped", tally.done, tally.kept, tally.skipped);
  if (tally.skipped > 0 && tally.done + tally.kept == 0) throw Error(counts);
  say(counts);
}

void run(const TrainVerb& verb, const Job& job) {
  chooseDevice(verb.device);
  runLong(job, [&](const Job& own) { train(verb.settings, say, own); });
}

void run(const EvaluateVerb& verb, const Job& job) {
  chooseDevice(verb.device);
  runLong(job, [&](const Job& own) { print(evaluate(verb.settings, say, own)); });
}

}  // namespace restage
