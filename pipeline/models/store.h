#pragma once

#include <filesystem>
#include <optional>

#include "core/job.h"
#include "pipeline/models/catalog.h"
#include "pipeline/models/hub.h"

namespace restage {

enum class ModelState {
  absent,
  partial,  ///< Some of it is on disk; `get` carries on from there.
  installed,
};

/// The models on this machine. Safe across threads and processes. Downloads need a QCoreApplication.
class ModelStore {
 public:
  explicit ModelStore(Hub hub = Hub::fromEnvironment()) : hub_(std::move(hub)) {}

  /// Goes by the files' sizes, so it is instant.
  ModelState state(const Model& model) const;

  /// The folder that holds the model, after downloading whatever is absent or damaged. A file is hashed once,
  /// and again only after it has changed. Throws Error, in one line, if the model cannot be had.
  std::filesystem::path get(const Model& model, const Job& job = {}) const;

  /// Copies the model from `folder`, which is laid out as its repository is, without any download. Each file
  /// whose hash is known must have it. Throws Error, and keeps the files that were sound.
  void import(const Model& model, const std::filesystem::path& folder, const Job& job = {}) const;

  /// Throws Error unless the disk has room for what is absent of `models`, and the machine memory to run
  /// them.
  void checkRoom(std::span<const Model> models) const;

  /// Whether the model has no terms, or they have been accepted on this machine. `get` refuses any other.
  bool accepted(const Model& model) const;
  /// Throws Error with the terms, and how to accept them.
  void requireAccepted(const Model& model) const;
  void accept(const Model& model) const;

  /// Hashes every file, and says whether all are sound. The next `get` replaces those that are not.
  bool verify(const Model& model, const Job& job = {}) const;

  /// One line that a check of the installed model has left. It lasts until the model is deleted.
  std::optional<std::string> verdict(const Model& model) const;
  void keepVerdict(const Model& model, const std::string& line) const;

  /// Deletes the model's files, but none that another revision in the cache uses.
  void remove(const Model& model, const Job& job = {}) const;

 private:
  Model asCached(Model model) const;
  Model asListed(const Model& model, const Job& job) const;

  Hub hub_;
};

/// Accepts the terms of `model` and its adapter, and gets both. An empty `token` leaves the user's saved one.
void install(const Model& model, const std::string& token, const Job& job);

}  // namespace restage
