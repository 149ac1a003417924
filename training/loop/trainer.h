#pragma once

#include <map>

#include "inference/relighter.h"
#include "training/loop/team.h"

/// The training loop. It needs only libtorch and MPI, and its headers at this level show neither.
namespace restage::training {

enum class Method { adamW, prodigy };

struct Regimen {
  /// What gets a LoRA; nothing for the built-in network, which is trained whole.
  std::optional<inference::Checkpoint> backbone;
  std::optional<std::filesystem::path> start;  ///< A LoRA or built-in weights to go on from.
  int rank = 16;
  std::vector<std::string> layers;  ///< The endings of the names of those that are adapted.
  bool shiftsNoise = true;          ///< Whether noise levels are drawn as the sampler spaces them.
  bool checkpointing = true;        ///< Whether blocks are run twice, in place of keeping their activations.

  Method method = Method::adamW;
  double rate = 1e-4;
  double decay = 0.01;
  int warmup = 0;
  int batch = 1;  ///< Of each process.
  uint64_t seed = 0;
  bool warp = true;
  bool depth = true;

  int steps = 1;
  int realSteps = 0;     ///< The last steps, in which real lessons are mixed in,
  double realShare = 1;  ///< at this share.
  int saveEvery = 250;
  std::map<std::string, std::string> metadata;  ///< For the weights' file.
};

/// Files that Trainer::lessonOf has made.
struct Curriculum {
  std::vector<std::filesystem::path> synthetic, real, validation;
};

/// The light that a window of a draft lacks.
struct LightTruth {
  inference::Relighting ratios;
  /// [height, width, 6]: the squared error that a ratio's squared error causes, as a share of the draft's.
  std::vector<float> stakes;
};

struct Milestone {
  int step = 0;
  std::vector<float> losses;                   ///< Of every step so far.
  std::vector<std::pair<int, double>> scores;  ///< On the validation lessons, at each milestone so far.
  std::vector<uint8_t> state;                  ///< What `run` resumes from.
  std::vector<uint8_t> weights;                ///< With validation lessons, the best so far.
  inference::Picture sample;                   ///< What was given, what it makes of that, and the truth.
};

struct Coach {
  /// Called often, with the step under way. It cancels by throwing.
  std::function<void(int step)> pulse;
  /// Called for the team's leader only.
  std::function<void(const Milestone&)> save;
};

/// Everything throws Failure.
class Trainer {
 public:
  Trainer(const Regimen& regimen, const inference::TokenizerLoader& tokenizers);
  ~Trainer();

  /// The side of a token in pixels.
  int cell() const;

  /// A file of all that a step needs of one pair, so that the VAE and the text encoder run only once.
  std::vector<uint8_t> lessonOf(const inference::Request& request, const inference::Picture& target,
                                const inference::Pulse& pulse) const;
  static std::vector<uint8_t> lessonOf(const inference::LightRequest& request, const LightTruth& truth);

  /// Trains up to the regimen's last step, from the file `state` if that is there.
  void run(const Curriculum& curriculum, const std::filesystem::path& state, const Team& team,
           const Coach& coach);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace restage::training
