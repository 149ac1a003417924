#pragma once

#include <filesystem>
#include <optional>

#include "core/job.h"
#include "pipeline/models/catalog.h"
#include "pipeline/models/hub.h"

namespace restage {

/// The folder in which a model's files appear under their own names.
std::filesystem::path snapshotOf(const Hub& hub, const Model& model);

/// Where the result of checking a model is kept, beside the stamps of its files.
std::filesystem::path verdictFileOf(const Hub& hub, const Model& model);

/// The file whose presence says that a model's terms have been accepted.
std::filesystem::path consentFileOf(const Hub& hub, const Model& model);

/// The file that names the commit at which a model's branch was fetched.
std::filesystem::path branchFileOf(const Hub& hub, const Model& model);

/// One file of a model in the Hugging Face cache: a blob named by its hash, a link to it from the snapshot,
/// and a lock that other clients respect too. A stamp of our own spares hashing it at every start.
/// Failures are thrown as Error with the bare cause, or as std::filesystem::filesystem_error.
class CachedFile {
 public:
  CachedFile(const Hub& hub, const Model& model, const ModelFile& file);

  /// The bytes on disk, those of an unfinished download included.
  int64_t storedBytes() const;
  bool isPresent() const;

  /// Hashes the file, and stamps it if it is sound.
  bool verify(const Job& job) const;

  /// The same, unless the file is unchanged since it was stamped.
  bool isGood(const Job& job) const { return isStamped() || verify(job); }

  /// Makes sure that the snapshot holds the sound file: a copy of `local` if that is given.
  void get(const Job& job, const std::optional<std::filesystem::path>& local = {}) const;

  void remove(const Job& job) const;

 private:
  bool isStamped() const;
  void stamp() const;
  bool isSound(const std::filesystem::path& path, const Job& job) const;
  void fetchBlob(const Job& job) const;
  void copyBlob(const std::filesystem::path& local, const Job& job) const;
  bool isBlobLinked() const;

  const Hub& hub_;
  const Model& model_;
  const ModelFile& file_;
  std::filesystem::path root_;
  std::filesystem::path link_;
  std::filesystem::path blob_;
  std::filesystem::path partial_;
  std::filesystem::path stamp_;
  std::filesystem::path lock_;
};

}  // namespace restage
