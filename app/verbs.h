#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "geometry/mount.h"
#include "pipeline/delivery.h"
#include "pipeline/engine.h"
#include "pipeline/selector.h"
#include "scene/edit.h"
#include "training/evaluate.h"
#include "training/train.h"

/// What each verb has been asked to do. A verb checks all of its inputs and outputs before a model loads.
namespace restage {

struct SelectVerb {
  std::filesystem::path photo, output;
  Prompt prompt;
};

struct AnalyzeVerb {
  std::filesystem::path photo;
  std::vector<std::filesystem::path> masks;
  std::optional<std::filesystem::path> depthOutput;
};

/// How an edit is drawn, and what is written of it.
struct Rendition {
  std::optional<std::filesystem::path> output, regionOutput, maskOutput, depthOutput, animationOutput,
      project, dump;
  ExportOptions options;
  EngineSettings settings;
  std::string device = "auto";

  std::vector<Delivery> deliveries() const;
};

/// `move`, `remove`, `add`, `blend` and `orbit`.
struct EditVerb {
  enum class Action { move, remove, add, blend, orbit };

  Action action = Action::move;
  std::filesystem::path photo;
  std::optional<std::filesystem::path> mask, targetMask, object, cleanPlate;
  Prompt prompt;   ///< Names the object where there is no mask.
  cv::Point2d at;  ///< Where `object` goes.
  Pose pose;
  Treatment treatment;
  std::optional<Mount> mount;
  std::optional<double> size, depth;  ///< In place of what perspective would give.
  CameraMove camera;
  Rendition rendition;
};

struct RenderVerb {
  std::filesystem::path project;
  std::optional<std::filesystem::path> photo;
  std::optional<std::string> arrangement;
  bool redraws = false;  ///< Whether an engine is to draw, in place of the accepted result.
  Rendition rendition;
};

struct ModelsVerb {
  enum class Action { list, get, import, verify, remove };

  Action action = Action::list;
  std::vector<std::string> names;
  std::filesystem::path folder;  ///< To import.
  bool acceptsTerms = false;
};

struct DoctorVerb {};

struct BenchVerb {
  std::optional<std::filesystem::path> photo;
  cv::Point2d point;
  std::string engine = "auto";
  std::optional<std::string> part;
};

struct DatasetVerb {
  DatasetSettings settings;
  std::optional<std::filesystem::path> from;  ///< What to import, in place of rendering.
};

struct TrainVerb {
  TrainSettings settings;
  std::string device = "auto";
};

struct EvaluateVerb {
  EvaluateSettings settings;
  std::string device = "auto";
};

using Verb = std::variant<SelectVerb, AnalyzeVerb, EditVerb, RenderVerb, ModelsVerb, DoctorVerb, BenchVerb,
                          DatasetVerb, TrainVerb, EvaluateVerb>;

/// Each throws Error if it cannot finish, and has then changed none of the user's files.
void run(const SelectVerb& verb, const Job& job);
void run(const AnalyzeVerb& verb, const Job& job);
void run(const EditVerb& verb, const Job& job);
void run(const RenderVerb& verb, const Job& job);
void run(const ModelsVerb& verb, const Job& job);
void run(const DoctorVerb& verb, const Job& job);
void run(const BenchVerb& verb, const Job& job);
void run(const DatasetVerb& verb, const Job& job);
void run(const TrainVerb& verb, const Job& job);
void run(const EvaluateVerb& verb, const Job& job);

}  // namespace restage
