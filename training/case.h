#pragma once

#include "geometry/json.h"
#include "pipeline/stager.h"

namespace restage {

/// A before and after pair: one of ours, or of either paper's benchmark.
struct Case {
  /// Reads and checks all of its files. Throws Error.
  explicit Case(const std::filesystem::path& folder, const Job& job = {});

  /// Whether it says which objects go where. Otherwise it has layouts alone.
  bool hasEdit() const { return !masks.empty() || description.value("kind", "") == "orbit"; }

  std::filesystem::path folder;
  Json description;  ///< As in case.json.
  std::string sourceHash;
  Photo source;
  std::optional<Photo> target;
  std::vector<Mask> masks;  ///< Of the objects that change; the first is the case's own.
  std::vector<Json> edits;  ///< For each of them.
  Mask targetMask;          ///< Of the first, or the box round it. May be empty.
  std::optional<std::array<cv::Mat3b, 2>> layouts;
};

/// The folders at or up to three levels under `root` that hold a pair, or part of one, in the order of their
/// names. Throws Error if there is none.
std::vector<std::filesystem::path> casesIn(const std::filesystem::path& root);

/// A hash of all files in `folder`, and of `salt`.
std::string hashOfCase(const std::filesystem::path& folder, const std::string& salt);

/// A hash of its first picture alone.
std::string hashOfSource(const std::filesystem::path& folder);

/// A case's edit, ready to draw.
struct StagedCase {
  std::shared_ptr<const Space> space;
  Edit edit;
  Stage stage;
};

/// Stages cases as the verbs would, from the photo, the masks and the edit alone. Cases in a row that share a
/// photo share its analysis.
class CaseStager {
 public:
  StagedCase stage(const Case& pair, const Job& job);

 private:
  Item itemOf(const Case& pair, size_t index, const Job& job);

  std::string sourceHash_;
  std::shared_ptr<const Space> space_;
  std::unique_ptr<Stager> stager_;
  std::vector<std::pair<Mask, std::shared_ptr<const Mask>>> mattes_;
};

}  // namespace restage
