#pragma once

#include "app/checks.h"
#include "app/verbs.h"
#include "document/project.h"
#include "pipeline/denoiser.h"

namespace restage {

/// The part of a verb that follows its edit: the engine, and the files.
class Exporting {
 public:
  /// Checks all that is to be written. None of it may replace one of `inputs`.
  Exporting(const Rendition& rendition, Photo photo, Paths inputs, const Job& job);

  /// Chooses and loads the engine.
  void prepare(Demand demand);
  /// Whether retouches alone give all that is asked for.
  bool needsOnlyRetouches() const;

  /// Has the engine, if any, finish `edit`, and gives its retouches.
  std::vector<Retouch> render(const Stage& stage, const Space& space, Edit& edit,
                              const std::map<int, std::string>& names);
  /// Writes all files or none, and then says the notices. `project` is called if one is to be saved.
  void finish(const std::vector<Retouch>& retouches, const std::function<Project()>& project);

  /// They come after the files are written, so that a verb that fails says one line only.
  std::vector<std::string> notices;

 private:
  const Rendition& rendition_;
  Photo photo_;
  const Job& job_;
  const Engine* engine_ = nullptr;
  std::string asked_ = "draft", used_ = "draft";  ///< Engines' names.
  Denoiser denoiser_;
  std::vector<Output> outputs_;
  std::vector<Output> dump_;
};

}  // namespace restage
