#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace restage {

struct ModelFile {
  std::string name;  ///< Its path within the repository.
  int64_t bytes = 0;
  /// As the Hub names it: a SHA-256 for a large file, a git blob id for a small one.
  std::string hash;
  /// Otherwise `bytes` is an estimate and `hash` may be empty; the Hub is asked for them.
  bool pinned = true;
};

/// A checkpoint on the Hugging Face Hub, at one revision or on a branch.
struct Model {
  std::string name;     ///< What the command line calls it.
  std::string purpose;  ///< Completes "the ... model".
  std::string licence;
  std::string repository;
  std::string revision;
  std::vector<ModelFile> files;
  /// Its port has never run on the trained weights, so it is fetched only on request.
  bool untried = false;
  int64_t memory = 0;   ///< The bytes that running it takes.
  std::string adapter;  ///< The name of the model that comes with it, if any.
  std::string terms;    ///< What must be accepted before it is fetched or used, if anything.

  int64_t bytes() const;
};

/// Those of the diffusion engines.
std::vector<Model> engineModels();

std::span<const Model> knownModels();

/// `model`, and its adapter if it has one.
std::vector<Model> withAdapter(const Model& model);

/// Throws Error, which lists the known names, for any other.
const Model& modelNamed(const std::string& name);

}  // namespace restage
