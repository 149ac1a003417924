#pragma once

#include "training/case.h"
#include "training/train.h"

namespace restage {

/// Makes a lesson of each pair once, and keeps it in a folder.
class LessonMaker {
 public:
  /// `model` names all else that lessons depend on. Without a conditioning, they are for the built-in engine.
  LessonMaker(const training::Trainer& trainer, std::optional<Conditioning> conditioning, Ablations without,
              const std::string& model, std::filesystem::path cache);

  struct Made {
    std::filesystem::path file;
    std::string scene;  ///< The same for pairs that share their first picture.
  };

  /// The lessons of the pairs under `root`, which the team shares out. Those that cannot be used are named
  /// and counted. Throws Error if none is left.
  std::vector<Made> make(const std::filesystem::path& root, const training::Team& team, const Remark& remark,
                         const Job& job);

 private:
  Bytes lessonOf(const Case& pair, const Job& job);

  const training::Trainer& trainer_;
  std::optional<Conditioning> conditioning_;
  Ablations without_;
  std::string salt_;
  std::filesystem::path cache_;
  CaseStager stager_;
};

/// A chart of a run's losses and validation scores.
std::string curveSvg(const training::Milestone& milestone);
std::string curveCsv(const training::Milestone& milestone);

}  // namespace restage
