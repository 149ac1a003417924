#include "training/loop/trainer.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/randperm.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <nlohmann/json.hpp>

#include "inference/layers/inferring.h"
#include "training/loop/parts/lora_learner.h"
#include "training/loop/parts/optimiser.h"

namespace restage::training {
namespace {

namespace fs = std::filesystem;
using inference::Failure;

/// The streams of random numbers, besides the first weights' 0.
constexpr uint64_t shuffles = uint64_t{1} << 62, draws = 1;
constexpr double longestGradient = 1;

/// All that a resumed run must share with the one that it resumes.
std::string fingerprintOf(const Regimen& r, const Curriculum& curriculum, int processes) {
  std::string lessons;
  for (const auto* list : {&curriculum.synthetic, &curriculum.real, &curriculum.validation}) {
    for (const fs::path& file : *list) lessons += file.filename().string();
    lessons += '/';
  }
  return nlohmann::json{r.rank,        r.layers,
                        r.shiftsNoise, r.method,
                        r.rate,        r.decay,
                        r.warmup,      r.batch * processes,
                        r.seed,        r.warp,
                        r.depth,       r.realShare,
                        r.metadata,    std::hash<std::string>()(lessons)}
      .dump();
}

/// One run. A step depends on the memory, the regimen and its own number alone, so a resumed run is exact.
class Run {
 public:
  Run(const Regimen& regimen, Learner& learner, const Curriculum& curriculum, const Team& team,
      const Coach& coach)
      : regimen_(regimen), learner_(learner), curriculum_(curriculum), team_(team), coach_(coach) {
    std::vector<at::Tensor> parts;
    for (const auto& [name, parameter] : learner.parameters) parts.push_back(parameter.detach().flatten());
    memory_.tensors = {{"values", at::cat(parts)}, {"average", at::cat(parts)}, {"best", at::cat(parts)}};
  }

  void resume(const fs::path& file) {
    inference::Safetensors state = inference::mapSafetensors(file);
    const at::Tensor values = memory_.tensors["values"];
    if (state.metadata["fingerprint"] != fingerprint_ || !state.tensors.contains("values") ||
        state.tensors["values"].sizes() != values.sizes())
      throw Failure(file.string() +
                    " is of a run with other settings or pairs; delete it, or choose another output");
    try {
      const auto history = nlohmann::json::parse(state.metadata["history"]);
      history.at("numbers").get_to(memory_.numbers);
      history.at("losses").get_to(done_.losses);
      history.at("scores").get_to(done_.scores);
    } catch (const nlohmann::json::exception&) {
      throw Failure(file.string() + " is damaged");
    }
    for (const auto& [name, tensor] : state.tensors)
      memory_.tensors[name] = tensor.to(values.options(), false, /*copy=*/true);
    done_.step = static_cast<int>(done_.losses.size());
  }

  void finish() {
    do {
      while (done_.step < regimen_.steps) {
        step();
        if (done_.step % regimen_.saveEvery == 0) break;
      }
      validate();
      if (team_.leads()) save();
    } while (done_.step < regimen_.steps);
  }

 private:
  /// Views of `flat`, by the parameters' names.
  Tensors parted(const at::Tensor& flat) const {
    Tensors parts;
    for (int64_t first = 0; const auto& [name, parameter] : learner_.parameters) {
      parts[name] = flat.narrow(0, first, parameter.numel()).view(parameter.sizes());
      first += parameter.numel();
    }
    return parts;
  }

  void wear(const std::string& values) {
    const c10::AutoGradMode gradients(false);
    for (const auto& [name, part] : parted(memory_.tensors[values])) learner_.parameters[name].copy_(part);
  }

  /// Each pass over the lessons has an order of its own.
  const fs::path& lessonAt(int64_t place, at::Generator& generator) const {
    const bool real = !curriculum_.real.empty() && done_.step >= regimen_.steps - regimen_.realSteps &&
                      uniform(generator) < regimen_.realShare;
    const std::vector<fs::path>& lessons = real ? curriculum_.real : curriculum_.synthetic;
    const int64_t count = std::ssize(lessons);
    return lessons[at::randperm(count, generatorFor(regimen_.seed, shuffles + place / count),
                                at::kLong)[place % count]
                       .item<int64_t>()];
  }

  void step() {
    wear("values");
    const at::Tensor& values = memory_.tensors["values"];
    const int64_t batch = int64_t{regimen_.batch} * team_.size();
    // Summed in double precision, so that it hardly matters which process has which lesson. The loss comes
    // last.
    at::Tensor sums = at::zeros({values.numel() + 1}, values.options().dtype(at::kDouble));
    const Tensors parts = parted(sums);
    for (int64_t place = done_.step * batch + team_.rank(); place < (done_.step + 1) * batch;
         place += team_.size()) {
      pulse_(0);
      at::Generator generator = generatorFor(regimen_.seed, draws + place);
      const Lesson lesson(lessonAt(place, generator), regimen_);
      sums[-1] += learner_.learn(lesson, generator, pulse_);
      for (auto& [name, parameter] : learner_.parameters) {
        if (parameter.grad().defined()) parts.at(name).add_(std::exchange(parameter.mutable_grad(), {}));
      }
    }
    if (team_.size() > 1) {
      sums = sums.cpu();
      team_.sum({sums.data_ptr<double>(), static_cast<size_t>(sums.numel())});
    }
    const auto loss = sums.div_(batch)[-1].item<float>();
    const at::Tensor gradient = sums.slice(0, 0, -1);
    const auto length = gradient.norm().item<double>();
    if (!std::isfinite(loss + length))
      throw Failure(c10::str("The loss is NaN or infinite at step ", done_.step + 1,
                             "; the last checkpoint is kept. Try a lower rate"));
    const double rate = regimen_.rate * std::min(1.0, (done_.step + 1.0) / (regimen_.warmup + 1));
    optimise(regimen_.method, values,
             gradient.div_(std::max(1.0, length / longestGradient)).to(values.options()), rate,
             regimen_.decay, memory_);
    if (!values.isfinite().all().item<bool>())
      throw Failure(c10::str("The weights are NaN or infinite after step ", done_.step + 1,
                             "; the last checkpoint is kept. Try a lower rate"));
    memory_.tensors["average"].lerp_(values, std::max(learner_.forgetting, 9.0 / (done_.step + 9)));
    done_.losses.push_back(loss);
    ++done_.step;
  }

  void validate() {
    const c10::AutoGradMode gradients(false);
    wear("average");
    const std::vector<fs::path>& lessons = curriculum_.validation;
    if (!done_.scores.empty() && done_.scores.back().first == done_.step) return;
    double score = 0;
    for (size_t i = team_.rank(); i < lessons.size(); i += team_.size())
      score += learner_.score({lessons[i], regimen_}, pulse_) / static_cast<double>(lessons.size());
    team_.sum({&score, 1});
    if (!std::isfinite(score))
      throw Failure("The validation score is NaN or infinite; the last checkpoint is kept");
    if (std::ranges::all_of(done_.scores, [&](const auto& earlier) { return score >= earlier.second; }))
      memory_.tensors["best"].copy_(memory_.tensors["average"]);
    if (!lessons.empty()) done_.scores.emplace_back(done_.step, score);
  }

  void save() {
    const c10::AutoGradMode gradients(false);
    Milestone milestone = done_;
    const nlohmann::json history{
        {"numbers", memory_.numbers}, {"losses", done_.losses}, {"scores", done_.scores}};
    milestone.state = inference::encodeSafetensors(
        {memory_.tensors, {{"fingerprint", fingerprint_}, {"history", history.dump()}}});
    milestone.weights = inference::encodeSafetensors({parted(memory_.tensors["best"]), regimen_.metadata});
    const auto& shown = curriculum_.validation.empty() ? curriculum_.synthetic : curriculum_.validation;
    milestone.sample = learner_.sample({shown.front(), regimen_}, pulse_);
    coach_.save(milestone);
  }

  const Regimen& regimen_;
  Learner& learner_;
  const Curriculum& curriculum_;
  const Team& team_;
  const Coach& coach_;
  std::string fingerprint_ = fingerprintOf(regimen_, curriculum_, team_.size());
  inference::Pulse pulse_ = [this](double) { coach_.pulse(done_.step); };
  Memory memory_;
  Milestone done_;
};

template <class Work>
auto computing(const Work& work) {
  const inference::AllThreads threads;
  try {
    return work();
  } catch (const c10::OutOfMemoryError&) {
    throw Failure("The GPU has too little free memory for training");
  } catch (const c10::Error& error) {
    const std::string cause = error.what_without_backtrace();
    throw Failure("Training failed: " + cause.substr(0, cause.find('\n')));
  }
}

}  // namespace

struct Trainer::State {
  Regimen regimen;
  std::unique_ptr<Learner> learner;

  const LoraLearner& lora() const { return dynamic_cast<const LoraLearner&>(*learner); }
};

Trainer::Trainer(const Regimen& regimen, const inference::TokenizerLoader& tokenizers)
    : state_(std::make_unique<State>(regimen, computing([&]() -> std::unique_ptr<Learner> {
                                       return regimen.backbone
                                                  ? std::make_unique<LoraLearner>(regimen, tokenizers)
                                                  : lightLearner(regimen);
                                     }))) {}

Trainer::~Trainer() = default;

int Trainer::cell() const {
  return state_->regimen.backbone ? static_cast<int>(state_->lora().backbone().autoencoder.cell())
                                  : inference::Relighter::cell;
}

std::vector<uint8_t> Trainer::lessonOf(const inference::Request& request, const inference::Picture& target,
                                       const inference::Pulse& pulse) const {
  return computing([&] { return encodeLesson(state_->lora().encode(request, target, pulse), request.rope); });
}

std::vector<uint8_t> Trainer::lessonOf(const inference::LightRequest& request, const LightTruth& truth) {
  const auto mapOf = [&](const std::vector<float>& values) {
    return at::tensor(values).view({request.height, request.width, -1});
  };
  return encodeLesson({{"clues", mapOf(request.clues)},
                       {"summary", at::tensor(at::ArrayRef<float>(request.summary)).unsqueeze(0)},
                       {"ratios", mapOf(truth.ratios)},
                       {"stakes", mapOf(truth.stakes)}},
                      request.rope);
}

void Trainer::run(const Curriculum& curriculum, const fs::path& state, const Team& team, const Coach& coach) {
  computing([&] {
    Run run(state_->regimen, *state_->learner, curriculum, team, coach);
    if (fs::exists(state)) run.resume(state);
    run.finish();
  });
}

}  // namespace restage::training
